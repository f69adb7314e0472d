package input

import (
	"context"
	"errors"
	"io"

	"ceteris/store/input/ask"
	"ceteris/store/input/binding"
	"ceteris/store/input/parse"
	"ceteris/store/input/table"
)

// tasks makes one pass over the files, cutting each into chunks for the workers.
func (r *reader) tasks(ctx context.Context, progress func(done, total int64)) parse.Tasks {
	return func(yield func(parse.Task, error) bool) {
		r.files, r.seen = nil, nil
		var done int64
		total := totalSize(r.finder.sources)
		for _, s := range r.finder.sources {
			if r.isLookup(s) {
				continue
			}
			size, err := r.cut(s, func(t parse.Task, read int64) error {
				if !yield(t, ctx.Err()) {
					return errStopped
				}
				if progress != nil {
					progress(done+read, total)
				}
				return nil
			})
			if done += size; errors.Is(err, errStopped) || err != nil && !yield(parse.Task{}, err) {
				return
			}
		}
	}
}

var errStopped = errors.New("no more chunks are wanted")

// totalSize is 0 if a pipe is among the sources.
func totalSize(sources []*source) (total int64) {
	for _, s := range sources {
		if !s.regular() {
			return 0
		}
		total += s.info.Size()
	}
	return total
}

// cut sends the chunks of one file, each with the bytes read so far, and returns the file's size.
func (r *reader) cut(s *source, send func(t parse.Task, read int64) error) (size int64, err error) {
	file, done, err := s.open()
	if err != nil {
		return 0, s.fault(err)
	}
	defer done()
	var seen ask.File
	rows, err := r.open(file, s)
	switch {
	case errors.Is(err, table.ErrDatabase) && s.found:
		r.notes.add(skippedNoTable, s.path)
		return 0, nil
	case errors.Is(err, table.ErrEmpty):
		r.notes.add(noteNoRows, s.path)
	case err != nil:
		return 0, s.fault(err)
	default:
		if seen, err = r.cutRows(s, rows, func(t parse.Task) error { return send(t, file.Done()) }); err != nil {
			return 0, err
		}
	}
	read, err := s.finish(file)
	r.files, r.seen = append(r.files, read), append(r.seen, seen)
	return read.Size, err
}

func (r *reader) cutRows(s *source, rows table.Reader, send func(parse.Task) error) (seen ask.File, err error) {
	header := binding.Header{Header: rows.Header(), Path: s.path}
	task := parse.Task{File: int32(len(r.files)), Path: s.path}
	header.Partitions, task.Partitions = partitions(s.path, header.Columns)
	if seen.Binding, err = r.bind(s, header); err != nil {
		return seen, err
	}
	for chunks := 0; ; chunks++ {
		chunk, err := rows.Next()
		if errors.Is(err, io.EOF) {
			if chunks == 0 {
				r.notes.add(noteNoRows, s.path)
			}
			seen.Remarks = rows.Remarks()
			for _, note := range seen.Remarks.Notes {
				r.notes.add(note, s.path)
			}
			return seen, nil
		}
		if err != nil {
			return seen, s.fault(err)
		}
		task.Chunk, task.Binding = chunk, seen.Binding
		if err := send(task); err != nil {
			return seen, err
		}
	}
}

const noteNoRows = "no rows of data"
