package parse

import (
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// Workers is how many goroutines share a stage. Beyond a few, reading the file is the limit, and
// each has dictionaries of its own.
func Workers() int { return min(runtime.GOMAXPROCS(0), 6) }

// Task is one chunk of a file.
type Task struct {
	Chunk      table.Chunk
	File       int32 // its index in the batch
	Path       string
	Binding    *binding.Binding
	Partitions []string // the fields for those of the binding's header

	number int
}

// Tasks yields the chunks of all files in order, or the error that ends them.
type Tasks = iter.Seq2[Task, error]

// Cursor is the row that one worker is reading through one binding.
type Cursor struct {
	Binding *binding.Binding
	Row     *binding.Row
	Place   record.Place
	FileRow int64 // counts rows as they were before melting

	grouped   []Tally
	chunk     int
	rowInFile int64 // right only if one worker reads the whole file
}

// Sink takes the reshaped rows of one cursor.
type Sink interface {
	Add() error
	EndChunk()
}

// Earliest keeps, of the errors that workers meet, the one that a single reader would have met first.
type Earliest struct {
	lock   sync.Mutex
	number int
	err    error
}

// Set reports how the piece of work with that number went.
func (e *Earliest) Set(number int, err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if err != nil && (e.err == nil || number < e.number) {
		e.number, e.err = number, err
	}
}

// Before returns the error of something numbered lower, or nil.
func (e *Earliest) Before(number int) error {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.number < number {
		return e.err
	}
	return nil
}

// Scan passes every row to a sink. Each worker has one for each binding that it meets.
func Scan[S Sink](tasks Tasks, newSink func(*Cursor) S) ([]S, error) {
	var failure Earliest
	var running sync.WaitGroup
	queue, workers := make(chan Task, Workers()), make([]worker[S], Workers()+1)
	for i := range Workers() {
		running.Go(func() {
			for t := range queue {
				if failure.Before(t.number) == nil {
					failure.Set(t.number, workers[i].run(t, newSink))
				}
			}
		})
	}
	number := 0
	for t, err := range tasks {
		t.number = number
		if failure.Set(number, err); failure.Before(math.MaxInt) != nil {
			break
		}
		if t.Binding.RowSlot >= 0 { // rows can be numbered only in order, so the last worker is this goroutine
			failure.Set(number, workers[len(workers)-1].run(t, newSink))
		} else {
			queue <- t
		}
		number++
	}
	close(queue)
	running.Wait()
	var sinks []S
	for _, w := range workers {
		sinks = append(sinks, w.sinks...)
	}
	return sinks, failure.Before(math.MaxInt)
}

type worker[S Sink] struct {
	pipelines map[*binding.Binding]pipeline
	sinks     []S
}

// pipeline leads from a chunk's rows, through the steps of a binding, to a sink.
type pipeline struct {
	at   *Cursor
	push func() error
	sink Sink
}

func (w *worker[S]) run(t Task, newSink func(*Cursor) S) error {
	p, known := w.pipelines[t.Binding]
	if !known {
		at := &Cursor{Binding: t.Binding, Row: t.Binding.NewRow()}
		sink := newSink(at)
		p = pipeline{at: at, push: t.Binding.Reshaper(at.Row, sink.Add), sink: sink}
		if w.pipelines == nil {
			w.pipelines = map[*binding.Binding]pipeline{}
		}
		w.pipelines[t.Binding], w.sinks = p, append(w.sinks, sink)
	}
	return p.run(t)
}

func (p pipeline) run(t Task) error {
	at, b, fields := p.at, t.Binding, p.at.Row.Fields
	if at.Place.File != t.File {
		at.rowInFile = 0
	}
	at.chunk, at.Place.File = t.number, t.File
	fields[b.PathSlot] = []byte(PathLabel(t.Path))
	for i, label := range t.Partitions {
		fields[len(b.Header.Columns)+i] = []byte(label)
	}
	var rowErr error
	err := t.Chunk(fields, func(line int) error {
		at.Place.Line = int32(line)
		at.FileRow++
		if b.RowSlot >= 0 {
			at.rowInFile++
			fields[b.RowSlot] = strconv.AppendInt(fields[b.RowSlot][:0], at.rowInFile, 10)
		}
		if b.LineSlot >= 0 {
			fields[b.LineSlot] = append(fields[b.LineSlot][:0], LineLabel(t.Path, line)...)
		}
		rowErr = p.push()
		return rowErr
	})
	p.sink.EndChunk()
	switch {
	case rowErr != nil:
		return field.Located(fmt.Sprintf("%s line %d", t.Path, at.Place.Line), rowErr)
	case err != nil:
		return table.Fault(t.Path, err)
	}
	return nil
}

// PathLabel is a file's field in mapping.PathColumn.
func PathLabel(path string) string { return strings.ToValidUTF8(filepath.ToSlash(path), "\ufffd") }

// LineLabel is a row's field in mapping.LineColumn.
func LineLabel(path string, line int) string { return PathLabel(path) + ":" + strconv.Itoa(line) }
