package advice

// The settings that say how to read files. They are the keys of a mapping file.
const (
	Encoding       Name = "encoding"
	Sheet          Name = "sheet"
	RowNames       Name = "row-names"
	Unnest         Name = "unnest"
	Set            Name = "set"
	Capture        Name = "capture"
	Melt           Name = "melt"
	Lookup         Name = "lookup"
	Relabel        Name = "relabel"
	Where          Name = "where"
	Failed         Name = "failed"
	Map            Name = "map"
	Fallback       Name = "fallback"
	Condition      Name = "condition"
	Hold           Name = "hold"
	DropColumn     Name = "drop-column"
	Optional       Name = "optional"
	AsWritten      Name = "as-written"
	BlockSeparator Name = "block-separator"
	Metric         Name = "metric"
	Horizon        Name = "horizon"
	Positive       Name = "positive"
	LowerIsBetter  Name = "lower-is-better"
	HigherIsBetter Name = "higher-is-better"
	NoDirection    Name = "no-direction"
)

// The other settings of the commands that change a warehouse. Those of a question are in query/setting.
const (
	DB         Name = "db"
	Benchmark  Name = "benchmark"
	Mapping    Name = "mapping"
	Afresh     Name = "afresh"
	Replace    Name = "replace"
	Amendments Name = "amendments"
)
