package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"ceteris/store/input/table"
	"ceteris/store/record"
)

// workers is how many goroutines share a stage. Beyond a few, reading the file is the limit, and
// each has dictionaries of its own.
func workers() int { return min(runtime.GOMAXPROCS(0), 6) }

// cursor is the row that one worker is reading through one layout.
type cursor struct {
	*layout
	row     [][]byte
	place   record.Place
	fileRow int64 // counts rows as they were before --melt
	chunk   int   // counts through all files
}

// sink takes the reshaped rows of one cursor.
type sink interface {
	add() error
	endChunk()
}

type task struct {
	chunk  table.Chunk
	number int
	file   int32
	layout *layout
}

// earliest keeps the error that a single reader would have met first.
type earliest struct {
	sync.Mutex
	number int
	err    error
}

func (e *earliest) set(number int, err error) {
	e.Lock()
	defer e.Unlock()
	if err != nil && (e.err == nil || number < e.number) {
		e.number, e.err = number, err
	}
}

// before reports whether something numbered lower has failed.
func (e *earliest) before(number int) bool {
	e.Lock()
	defer e.Unlock()
	return e.err != nil && e.number < number
}

// scanner is one pass over all the files.
type scanner struct {
	*job
	tasks       chan task
	sent        int
	failure     earliest
	done, total int64 // bytes
}

// scan passes every row to a sink. Workers call newSink, at the same time, for each layout they meet.
func (j *job) scan(ctx context.Context, newSink func(*cursor) sink) error {
	s := &scanner{job: j, tasks: make(chan task, workers())}
	for _, source := range j.sources {
		if !source.regular() {
			s.total = 0
			break
		}
		s.total += source.info.Size()
	}
	var running sync.WaitGroup
	for range workers() {
		running.Go(func() { s.work(newSink) })
	}
	for i := range j.sources {
		if s.failure.set(s.sent, s.cut(ctx, int32(i))); s.failure.before(math.MaxInt) {
			break
		}
	}
	close(s.tasks)
	running.Wait()
	return s.failure.err
}

// cut hands the chunks of one file to the workers.
func (s *scanner) cut(ctx context.Context, index int32) error {
	source := s.sources[index]
	file, done, err := source.open()
	if err != nil {
		return source.fault(err)
	}
	defer done()
	reader, err := table.Open(file, source.rules.options)
	switch {
	case errors.Is(err, table.ErrDatabase) && source.found:
		s.notes.add(skippedNoTable, source.path)
		return nil
	case errors.Is(err, table.ErrEmpty):
		s.notes.add(noteNoRows, source.path)
		return source.finish(file)
	case err != nil:
		return source.fault(err)
	}
	layout, err := s.layoutOf(source, reader.Header())
	if err != nil {
		return err
	}
	layout.files++
	for first := s.sent; !s.failure.before(s.sent); s.sent++ {
		chunk, err := reader.Next()
		if errors.Is(err, io.EOF) {
			if s.sent == first {
				s.notes.add(noteNoRows, source.path)
			}
			for _, note := range reader.Notes() {
				s.notes.add(note, source.path)
			}
			err = source.finish(file)
			s.done += source.read.Size
			return err
		}
		if err != nil {
			return source.fault(err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		s.tasks <- task{chunk: chunk, number: s.sent, file: index, layout: layout}
		if s.Progress != nil {
			s.Progress(s.done+file.Done(), s.total)
		}
	}
	return nil
}

const noteNoRows = "no rows of data"

func (s *source) finish(file *table.File) (err error) {
	s.read.Path = s.path
	if s.read.Size, s.read.SHA256, err = file.Finish(); err != nil {
		return s.fault(err)
	}
	return nil
}

// pipeline leads from a chunk's rows, through the steps of a layout, to a sink.
type pipeline struct {
	*cursor
	push func() error
	sink sink
}

func newPipeline(l *layout, newSink func(*cursor) sink) *pipeline {
	// The spare room keeps two workers' rows off one cache line.
	p := &pipeline{cursor: &cursor{layout: l, row: make([][]byte, l.width, l.width+8)}}
	p.sink = newSink(p.cursor)
	p.push = p.sink.add
	for i := len(l.steps) - 1; i >= 0; i-- {
		p.push = l.steps[i](p.row, p.push)
	}
	return p
}

func (s *scanner) work(newSink func(*cursor) sink) {
	pipelines := map[*layout]*pipeline{}
	for t := range s.tasks {
		if s.failure.before(t.number) {
			continue
		}
		if pipelines[t.layout] == nil {
			pipelines[t.layout] = newPipeline(t.layout, newSink)
		}
		s.failure.set(t.number, pipelines[t.layout].run(t, s.sources[t.file]))
	}
}

func (p *pipeline) run(t task, source *source) error {
	p.chunk, p.place.File = t.number, t.file
	p.row[p.pathSlot] = []byte(strings.ToValidUTF8(filepath.ToSlash(source.path), "\ufffd"))
	var rowErr error
	err := t.chunk(p.row, func(line int) error {
		p.place.Line = int32(line)
		p.fileRow++
		rowErr = p.push()
		return rowErr
	})
	p.sink.endChunk()
	switch {
	case rowErr != nil:
		return located(fmt.Sprintf("%s line %d", source.path, p.place.Line), rowErr)
	case err != nil:
		return source.fault(err)
	}
	return nil
}

// located puts a file and line before the error of a row.
func located(place string, err error) error {
	var inField *fieldError
	if errors.As(err, &inField) {
		return fmt.Errorf("%s, %w", place, err)
	}
	return fmt.Errorf("%s: %w", place, err)
}
