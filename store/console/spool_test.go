package console

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"testing"
)

func TestSpoolKeepsOrderAndNeverWaits(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	reader, writer := io.Pipe()
	spool := NewSpool(writer)
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	var sent, received bytes.Buffer
	for range 60 { // the reader takes nothing during a write, and then some or all of the backlog
		for range random.IntN(4) {
			_, err := io.CopyN(io.MultiWriter(spool, &sent), source, random.Int64N(spoolMemory))
			check(t, err)
		}
		_, err := io.CopyN(&received, reader, min(int64(sent.Len()-received.Len()), random.Int64N(2*spoolMemory)))
		check(t, err)
	}
	go func() { writer.CloseWithError(spool.Drain(t.Context())) }()
	_, err := io.Copy(&received, reader)
	check(t, err)
	if !bytes.Equal(sent.Bytes(), received.Bytes()) {
		t.Errorf("the %d bytes received are not the %d sent", received.Len(), sent.Len())
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSpoolEndsWithItsReaderOrItsContext(t *testing.T) {
	reader, writer := io.Pipe()
	spool := NewSpool(writer)
	_, err := spool.Write([]byte("row"))
	check(t, err)
	check(t, reader.Close())
	if err := spool.Drain(t.Context()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Drain: %v", err)
	}
	if _, err := spool.Write([]byte("row")); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Write: %v", err)
	}

	reader, writer = io.Pipe()
	defer reader.Close()
	spool = NewSpool(writer)
	_, err = spool.Write([]byte("row"))
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := spool.Drain(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Drain: %v", err)
	}
}
