package codec

import "encoding/binary"

// cursor takes numbers and bytes off a blob. Once it meets damage, nothing is left.
// It moves an offset, since reslicing would cost a write barrier for each number.
type cursor struct {
	data    []byte
	at      int
	damaged bool
}

func (c *cursor) left() int { return len(c.data) - c.at }

func (c *cursor) spoil() { c.at, c.damaged = len(c.data), true }

func (c *cursor) uvarint() uint64 {
	n, size := binary.Uvarint(c.data[c.at:])
	if size <= 0 {
		c.spoil()
		return 0
	}
	c.at += size
	return n
}

func (c *cursor) number(limit int) int {
	if at := c.at; at < len(c.data) && c.data[at] < 0x80 && int(c.data[at]) <= limit { // most have one byte
		c.at++
		return int(c.data[at])
	}
	n := c.uvarint()
	if limit < 0 || n > uint64(limit) {
		c.spoil()
		return 0
	}
	return int(n)
}

func (c *cursor) take(n int) []byte {
	if n > c.left() {
		c.spoil()
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at : c.at]
}
