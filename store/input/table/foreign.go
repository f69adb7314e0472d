package table

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"

	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// foreignFormat is a format that is not read, and one line that turns FILE into results.csv.
type foreignFormat struct {
	signature string // a regular expression for the start of the file, once it is decompressed
	name      string
	convert   string
}

var foreignFormats = []foreignFormat{
	{`ARROW1|FEA1`, "a Feather (Arrow) file", inPython("pd.read_feather(sys.argv[1])")},
	{
		`\xff\xff\xff\xff`, "an Arrow stream",
		inPython(`__import__('pyarrow').ipc.open_stream(sys.argv[1]).read_pandas()`),
	},
	{`RD[XAB][23]\n`, "an R workspace (.RData)", inR("get(load(commandArgs(TRUE))[1])")},
	{`[XB]\n(\x00\x00\x00[\x02\x03]|[\x02\x03]\x00\x00\x00)`, "an R object (.rds)", inR("readRDS(commandArgs(TRUE))")},
	{`\x80[\x02-\x05]`, "a Python pickle (unpickle only what you trust)",
		inPython("pd.DataFrame(pd.read_pickle(sys.argv[1]))")},
	{`(?i)(\s*%[^\n]*\n)*\s*@relation\s`, "an ARFF file", inR("foreign::read.arff(commandArgs(TRUE))")},
	{`\x89HDF\r\n`, "an HDF5 file", inPython("pd.read_hdf(sys.argv[1])")},
	{`\x93NUMPY`, "a NumPy array", inPython(`pd.DataFrame(__import__('numpy').load(sys.argv[1]))`)},
	{`\xd0\xcf\x11\xe0`, "an old (.xls) or encrypted Excel workbook", inOffice},
	{`(?s)PK\x03\x04.{26}mimetypeapplication/vnd\.oasis`, "an OpenDocument spreadsheet (.ods)", inOffice},
	{`\xfd7zXZ\x00`, "compressed with xz", "xz -dc FILE > unpacked"},
	{`BZh[1-9]1AY&SY`, "compressed with bzip2", "bzip2 -dc FILE > unpacked"},
}

const inOffice = "soffice --headless --convert-to xlsx FILE"

// The double quotes are outside, where the shells of Windows read them too.
func inPython(frame string) string {
	return `python3 -c "import sys, pandas as pd; ` + frame + `.to_csv('results.csv')" FILE`
}

func inR(frame string) string { return `Rscript -e "write.csv(` + frame + `, 'results.csv')" FILE` }

var foreignSignatures = sync.OnceValue(func() []*regexp.Regexp {
	return list.Each(foreignFormats, func(f foreignFormat) *regexp.Regexp {
		return regexp.MustCompile("^(?:" + f.signature + ")")
	})
})

// longestPreamble is how far comments may put off the word that marks an ARFF file.
const longestPreamble = 64 << 10

// checkForeign names a format that is not read, given the file's first bytes.
func checkForeign(path string, start []byte) error {
	if !bytes.HasPrefix(bytes.TrimSpace(start), []byte{'%'}) {
		start = start[:min(len(start), magicLength)]
	}
	// As Latin-1, each byte is the character that a signature calls by its number.
	text, _ := charmap.ISO8859_1.NewDecoder().Bytes(start[:min(len(start), longestPreamble)]) // every byte decodes
	for i, signature := range foreignSignatures() {
		if f := foreignFormats[i]; signature.Match(text) {
			return fmt.Errorf("this is %s, which ceteris does not read; convert it with\n  %s",
				f.name, strings.Replace(f.convert, "FILE", record.ShellWord(path), 1))
		}
	}
	return nil
}
