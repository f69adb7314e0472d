package parse

import (
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"runtime"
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
	Chunk   table.Chunk
	File    int32 // its index in the batch
	Path    string
	Binding *binding.Binding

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

	chunk int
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
	queue, workers := make(chan Task, Workers()), make([]worker[S], Workers())
	for i := range workers {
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
		queue <- t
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
	at := p.at
	at.chunk, at.Place.File = t.number, t.File
	at.Row.Fields[t.Binding.PathSlot] = []byte(strings.ToValidUTF8(filepath.ToSlash(t.Path), "\ufffd"))
	var rowErr error
	err := t.Chunk(at.Row.Fields, func(line int) error {
		at.Place.Line = int32(line)
		at.FileRow++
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
