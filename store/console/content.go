package console

import (
	"database/sql/driver"
	"errors"
	"fmt"

	"ceteris/store/record"
)

// cacheLimit bounds the encoded size of the content that one query keeps decoded.
const cacheLimit = 16 << 20

// contentCache keeps decoded content, because a split's cells share their cases and outcomes, and
// a join comes back to the same predictions for each case.
type contentCache struct {
	conn    driver.QueryerContext
	decoded map[int64]any
	size    int
}

func (c *contentCache) clear() { c.decoded, c.size = nil, 0 }

// cached decodes a row of content. It reads on the query's own connection, and so from its snapshot.
func cached[T any](c *contentCache, id int64, decode func([]byte) (T, error)) (T, error) {
	value, known := c.decoded[id].(T)
	if known || id == 0 {
		return value, nil
	}
	data, err := c.read(id)
	if err != nil {
		return value, err
	}
	if value, err = decode(data); err != nil {
		return value, damaged("content", id, err)
	}
	if c.decoded == nil || c.size > cacheLimit {
		c.decoded, c.size = map[int64]any{}, 0
	}
	c.decoded[id] = value
	c.size += len(data)
	return value, nil
}

func (c *contentCache) read(id int64) ([]byte, error) {
	rows, err := gather(c.conn, "SELECT data, sha256 FROM main.content WHERE id = ?", id)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, damaged("content", id, errMissing)
	}
	data, _ := rows[0][0].([]byte)
	stored, _ := rows[0][1].([]byte)
	if digest := record.DigestOf(data); string(digest[:]) != string(stored) {
		return nil, damaged("content", id, errors.New("it does not match its checksum"))
	}
	return data, nil
}

var errMissing = errors.New("it is missing")

func damaged(what string, id int64, err error) error {
	return fmt.Errorf("%s %d: %w; run ceteris verify", what, id, err)
}
