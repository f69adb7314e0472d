package console

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"testing"
)

func TestSpoolHoldsAllButTheHeadAndKeepsItsOrder(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	source := rand.NewChaCha8([32]byte{})
	for _, size := range []int64{0, spoolHead, spoolHead + 1, 3*spoolMemory + 5} {
		var sent, received bytes.Buffer
		spool := NewSpool(&received)
		_, err := io.CopyN(io.MultiWriter(spool, &sent), source, size)
		check(t, err)
		if got := int64(received.Len()); got != min(size, spoolHead) {
			t.Errorf("%d of %d bytes were passed on at once", got, size)
		}
		check(t, spool.Drain())
		spool.Close()
		if !bytes.Equal(sent.Bytes(), received.Bytes()) {
			t.Errorf("the %d bytes received are not the %d sent", received.Len(), sent.Len())
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
