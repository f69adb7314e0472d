package codec

import "encoding/binary"

// cursor takes numbers and bytes off a blob. Once it meets damage, it is empty.
type cursor struct {
	data    []byte
	damaged bool
}

func (c *cursor) spoil() { c.data, c.damaged = nil, true }

func (c *cursor) uvarint() uint64 {
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.spoil()
		return 0
	}
	c.data = c.data[size:]
	return n
}

func (c *cursor) number(limit int) int {
	n := c.uvarint()
	if limit < 0 || n > uint64(limit) {
		c.spoil()
		return 0
	}
	return int(n)
}

func (c *cursor) take(n int) (taken []byte) {
	if n > len(c.data) {
		c.spoil()
		return nil
	}
	taken, c.data = c.data[:n], c.data[n:]
	return taken
}
