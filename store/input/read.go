// Package input turns files, as researchers have them, into a validated record.Batch. It never
// sees the warehouse.
//
// Rows take one road, whatever their format or number. A file's header and the rules give a layout:
// how to reshape a row, and which field has which role. Workers parse chunks and pass each row through
// its layout to a collector, which keeps it as a few numbers. The assembler then joins the collectors'
// blocks in file order, so nothing depends on which worker read what.
package input

import (
	"context"
	"io"
	"sync"

	"ceteris/store/record"
)

// Request is what to read, and how.
type Request struct {
	Paths        []string // files, folders, or - for Stdin
	Stdin        io.Reader
	Mapping      Mapping
	MappingFiles []string // files or built-in names, which Mapping adds to or overrides
	Known        record.Known
	Planned      []string // factors of the plan: a free column of such a name is a factor
	Warehouse    string   // the database's path, which must not be opened as an input

	// MetricsSelect lets Mapping.Metric name the metrics of scores too. Those are not computed.
	MetricsSelect bool
	// Progress, if set, is told the bytes read so far, by one goroutine at a time. The total
	// is 0 if a pipe is among the inputs. When reading ends, well or not, both are 0.
	Progress func(done, total int64)
}

// Read reads and checks everything that r names. A mistake in the request is a record.UsageError.
func Read(ctx context.Context, r Request) (*record.Batch, *Summary, error) {
	j, err := newJob(r)
	if err != nil {
		return nil, nil, err
	}
	defer j.close()

	var collectors []*collector
	var lock sync.Mutex
	err = j.scan(ctx, func(at *cursor) sink {
		lock.Lock()
		defer lock.Unlock()
		collectors = append(collectors, newCollector(at))
		return collectors[len(collectors)-1]
	})
	if r.Progress != nil {
		r.Progress(0, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := j.checkRulesApplied(); err != nil {
		return nil, nil, err
	}
	a := newAssembler(j)
	if err := a.assemble(ctx, collectors); err != nil {
		return nil, nil, j.explain(ctx, a.batch, err)
	}
	return a.batch, j.summary(a.batch), nil
}
