package store

import "github.com/jmoiron/sqlx"

// queue runs statements in order on another goroutine, so that the next rows are made ready while SQLite
// stores the last. It runs none after one that fails, since SQLite may have ended the transaction.
type queue struct {
	waiting chan queued
	outcome chan error
}

type queued struct {
	statement *sqlx.Stmt
	args      []any
}

// mostQueued bounds the memory that waiting rows take.
const mostQueued = 256

func newQueue() *queue {
	q := &queue{make(chan queued, mostQueued), make(chan error, 1)}
	go func() {
		var err error
		for next := range q.waiting {
			if err == nil {
				_, err = next.statement.Exec(next.args...)
			}
		}
		q.outcome <- err
	}()
	return q
}

// enqueue is exec without the wait. args must not be changed afterwards.
func (t *tx) enqueue(query string, args []any) {
	if t.queue == nil && len(args) < rowsPerStatement {
		t.exec(query, args...) // too little to start a goroutine for
	} else if statement := t.statement(query); statement != nil {
		if t.queue == nil {
			t.queue = newQueue()
		}
		t.queue.waiting <- queued{statement, args}
	}
}

// drain waits for the queued statements. It must come before any other use of the connection.
func (t *tx) drain() {
	if q := t.queue; q != nil {
		t.queue = nil
		close(q.waiting)
		t.fail(<-q.outcome)
	}
}
