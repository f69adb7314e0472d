package store

import (
	"context"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

// IngestAsWritten is Ingest without its question about labels that have been amended.
func (w *Warehouse) IngestAsWritten(ctx context.Context, call Call, batch *record.Batch) error {
	e := w.newEntry(call, journal.Ingest)
	e.Supply = &codec.Supply{Batch: batch}
	return w.write(ctx, func(t *tx) error {
		return t.addRun(projection.Open(t.Tx, t.journal, call.Benchmark), e, call, false)
	})
}

// MergeOpen is Merge for warehouses in memory, which have no paths.
func (w *Warehouse) MergeOpen(ctx context.Context, from []*Warehouse, call Call) ([]Merged, error) {
	return w.merge(ctx, len(from), func(i int) (*source, error) { return from[i].asSource(ctx) }, call)
}
