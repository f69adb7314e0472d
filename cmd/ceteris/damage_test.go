package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ceteris/migrations"
)

// comparisons read, between them, every kind of fact that everyTable has.
var comparisons = [][]string{
	line("report --benchmark default --where n=50 --metric gain --format json"),
	line("contrast --benchmark default --where n=200 --metric mse --metric mae --format csv"),
	line("check --benchmark leaky --format csv"),
}

// sameOrFails remembers what the comparisons print. The function that it returns demands of a damaged copy
// that each prints the same or exits 1 having printed nothing, and reports whether any did fail.
func sameOrFails(s study) func(damaged []byte, what ...any) bool {
	var expected []result
	for _, ask := range comparisons {
		r := s.run(ask...)
		if expected = append(expected, r); r.stdout == "" {
			s.Fatalf("%s: %+v", ask[0], r)
		}
	}
	return func(damaged []byte, what ...any) (failed bool) {
		s.file("ceteris.db", string(damaged))
		for i, ask := range comparisons {
			r := s.run(ask...)
			if r != expected[i] && (r.code != exitFailed || r.stdout != "" || !strings.Contains(r.stderr, s.db)) {
				s.Errorf("%v: %s gave %+v", what, ask[0], r)
			}
			failed = failed || r != expected[i]
		}
		return failed
	}
}

// bytesInUse leaves out the runs of zeros, where a flip would prove nothing, and most of the schema's text.
func bytesInUse(file string) (used []int) {
	pageSize := int(file[16])<<8 | int(file[17]) // from SQLite's header
	for i := range len(file) {
		isSchema := strings.Contains(file[i/pageSize*pageSize:][:pageSize], "CREATE ")
		if strings.Trim(file[max(0, i-1):min(i+2, len(file))], "\x00") != "" && (!isSchema || i < 100 || i%16 == 0) {
			used = append(used, i)
		}
	}
	return used
}

func flipped(file string, at, bit int) []byte {
	damaged := []byte(file)
	damaged[at] ^= 1 << bit
	return damaged
}

func trials(quick, long int) int {
	if os.Getenv("CETERIS_LONG_TESTS") != "" {
		return long
	}
	return quick
}

// The tests of damage start from a stored file. A new one has other run ids and times each time, so a seed
// alone would not repeat the damage.
func TestAFlippedBitNeverBecomesANumber(t *testing.T) {
	t.Parallel()
	s, random := copyOfFixture(t, migrations.Latest), seeded(1)
	original, try := readFile(t, s.db), sameOrFails(s)
	used, noticed := bytesInUse(original), 0
	for range trials(500, 2000) {
		if at, bit := used[random.IntN(len(used))], random.IntN(8); try(flipped(original, at, bit), at, bit) {
			noticed++
		}
	}
	if t.Log(noticed, "flips were noticed"); noticed < 100 {
		t.Error("too few flips hit what the comparisons read")
	}
}

func TestAShortenedFileNeverBecomesANumber(t *testing.T) {
	t.Parallel()
	s := copyOfFixture(t, migrations.Latest)
	original, try := readFile(t, s.db), sameOrFails(s)
	for _, cut := range []int{1, 2, 8, 511, 512, 1023, 1024, 1025, 4096, len(original) / 2, len(original) - 100} {
		if !try([]byte(original[:len(original)-cut]), "cut", cut) {
			t.Errorf("nothing noticed that %d bytes were cut", cut)
		}
		s.exits(exitFailed, line("verify --repair"), "damaged", "Restore a copy")
		s.exits(exitFailed, []string{"sql", "SELECT 1"}, "damaged")
	}
}

// TestNoCommandMakesDamageLookSound flips a bit, and then changes, repairs or copies the warehouse.
func TestNoCommandMakesDamageLookSound(t *testing.T) {
	t.Parallel()
	s, random := copyOfFixture(t, migrations.Latest), seeded(2)
	original := readFile(t, s.db)
	job := s.file("job.csv", crossing("n=50", "replicate=3,4", "strategy=a,b", "version=2", "gain=7").String())
	other := newStudy(t)
	changes := []func() (study, result){
		func() (study, result) { return s, s.run("ingest", job, "--replace") },
		func() (study, result) { return s, s.run("retract", "2", "6") },
		func() (study, result) { return s, s.run(line("rescore --benchmark default --metric rmse")...) },
		func() (study, result) { return s, s.run(line("amend --benchmark default --relabel replicate:1=9")...) },
		func() (study, result) { return s, s.run("verify", "--repair") },
		func() (study, result) {
			os.Remove(other.db)
			return other, other.run("merge", s.db)
		},
		func() (study, result) {
			os.Remove(other.db)
			tables := filepath.Join(t.TempDir(), "tables")
			r := s.run("export", tables, "--benchmark", "default")
			other.run("ingest", tables)
			return other, r
		},
	}
	ask := func(s study) result { return s.run(line("cells --benchmark default --format csv")...) }
	var expected []result
	for _, change := range changes {
		s.file("ceteris.db", original)
		changed, r := change()
		if expected = append(expected, ask(changed)); r.code != exitDone || ask(changed).code != exitDone {
			t.Fatalf("on a sound file: %+v, then %+v", r, ask(changed))
		}
	}
	used := bytesInUse(original)
	for trial := range trials(70, 700) {
		at, bit, i := used[random.IntN(len(used))], random.IntN(8), trial%len(changes)
		s.file("ceteris.db", string(flipped(original, at, bit)))
		changed, r := changes[i]()
		if r.code != exitDone && r.code != exitFailed {
			t.Errorf("byte %d, bit %d, change %d: %+v", at, bit, i, r)
		}
		if got := ask(changed); r.code == exitDone && got.code != exitFailed && got != expected[i] {
			t.Errorf("byte %d, bit %d, change %d: %+v, then %+v", at, bit, i, r, got)
		}
	}
}

func TestMergeChecksWhatItTakes(t *testing.T) {
	t.Parallel()
	for version := 1; version <= migrations.Latest; version++ {
		source, s := copyOfFixture(t, version), newStudy(t).add(twoByTwo(), "--benchmark", "other")
		damage := `UPDATE score SET value = value + 1 WHERE run = 2`
		if version >= 3 {
			damage = `UPDATE content SET data = zeroblob(length(data)) WHERE id = 1`
		}
		connect(t, source.db, damage).Close()
		before := readFile(t, s.db)
		if s.exits(exitFailed, []string{"merge", source.db}, source.db, "is damaged"); readFile(t, s.db) != before {
			t.Error("the warehouse changed")
		}
	}
}

// pagesOutsideTheJournal lists the pages of every other table and index, counting from 0.
func pagesOutsideTheJournal(s study) (pages []int) {
	for _, r := range s.rows("sql", `SELECT pageno FROM dbstat WHERE name NOT IN
		('journal', 'content', 'sqlite_schema', 'goose_db_version', 'sqlite_sequence')`) {
		pages = append(pages, int(r.number("pageno"))-1)
	}
	return pages
}

func TestAnyDamageOutsideTheJournalIsRepaired(t *testing.T) {
	t.Parallel()
	s, random := copyOfFixture(t, migrations.Latest), seeded(3)
	original, pages := readFile(t, s.db), pagesOutsideTheJournal(s)
	expected := readFile(t, fixturePath(migrations.Latest)+".txt")
	for trial := range trials(8, 150) {
		file := []byte(original)
		page := file[pages[random.IntN(len(pages))]*1024:][:1024]
		if at := []int{random.IntN(16), 1023 - random.IntN(32)}[trial%2]; trial%4 < 3 { // its header, or its rows
			page[at] ^= 1 << random.IntN(8)
		} else {
			clear(page)
		}
		s.file("ceteris.db", string(file))
		s.ok("verify", "--repair")
		sameLines(t, "repaired", fixtureAnswers(s), expected)
	}
}

func TestADamagedIndexOfTheJournalIsRepaired(t *testing.T) {
	t.Parallel()
	s := copyOfFixture(t, migrations.Latest)
	original, expected := readFile(t, s.db), readFile(t, fixturePath(migrations.Latest)+".txt")
	leaf := s.rows("sql", "SELECT pageno FROM dbstat "+
		"WHERE name = 'sqlite_autoindex_content_1' AND pagetype = 'leaf'")[0]
	for _, damage := range []func(page []byte){
		func(page []byte) { page[1010] ^= 1 }, // in a digest
		func(page []byte) { clear(page) },
	} {
		file := []byte(original)
		damage(file[(int(leaf.number("pageno"))-1)*1024:][:1024])
		s.file("ceteris.db", string(file))
		s.exits(exitFailed, line("verify"), "nothing is lost")
		s.ok("verify", "--repair")
		sameLines(t, "repaired", fixtureAnswers(s), expected)
	}
}

func TestAFileWhoseSchemaCannotBeParsedCanBeMergedFrom(t *testing.T) {
	t.Parallel()
	damaged, merged := withDamage(t, migrations.Latest,
		`PRAGMA writable_schema = on; UPDATE sqlite_schema SET sql = sql || '(' WHERE name = 'score'`), newStudy(t)
	merged.ok("merge", damaged.db)
	sameLines(t, "merged", everythingStored(merged, "default"),
		everythingStored(copyOfFixture(t, migrations.Latest), "default"))
}

func TestRepairMendsADamagedDefinition(t *testing.T) {
	t.Parallel()
	expected := everythingStored(copyOfFixture(t, migrations.Latest), "default")
	for _, change := range []string{
		`name = 'scorf' WHERE name = 'score'`,
		`name = 'factorz' WHERE name = 'factors'`,
		`sql = replace(sql, '--', '-/') WHERE name = 'journal'`,
		`sql = replace(sql, 'row 0', 'row 1') WHERE name = 'journal'`,
		`sql = replace(sql, 'data BLOB', 'datq BLOB') WHERE name = 'content'`,
		`tbl_name = 'contenu' WHERE name = 'content'`,
		`name = 'sqlite_seqwence' WHERE name = 'sqlite_sequence'`,
	} {
		s := withDamage(t, migrations.Latest, `PRAGMA writable_schema = on; UPDATE sqlite_schema SET `+change)
		s.exits(exitFailed, line("verify"), "ceteris verify --repair")
		s.ok("verify", "--repair")
		sameLines(t, change, everythingStored(s, "default"), expected)
	}
}

func TestARunWithDamagedScoresCanBeRetracted(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate=1,2", "mse=1")).add(crossing("replicate=2", "mse=2"), "--replace")
	connect(t, s.db, `UPDATE content SET data = zeroblob(length(data)) WHERE id = 1`).Close()
	s.exits(exitFailed, line("retract 2"), "do not match their SHA-256") // it would bring one of them back
	_, command, _ := strings.Cut(s.exits(exitFailed, line("verify")).stderr, "again: ceteris ")
	contains(t, runWith("", line(command)...).stderr, "retracted run 1")
	s.ok("verify")
}
