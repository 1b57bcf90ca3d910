package trace

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const gzipMagic = "\x1f\x8b"

// openText returns what r holds as UTF-8, decompressed if it is gzip.
func openText(r io.Reader) (io.Reader, error) {
	r, magic := sniff(r)
	if magic == gzipMagic {
		z, err := gzip.NewReader(bufio.NewReaderSize(r, readSize))
		if err != nil {
			return nil, gzipError(err)
		}
		r, magic = sniff(gunzipper{z})
	}
	// Text without a byte-order mark is spared the copying that a transformer does.
	if magic >= "\xef" {
		r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	}
	return r, nil
}

// sniff returns the first two bytes of a stream, and the whole of it. A failure to read recurs there, and is reported then.
func sniff(r io.Reader) (io.Reader, string) {
	buffered := bufio.NewReaderSize(r, 0) // reads that are larger than its buffer pass it by
	magic, _ := buffered.Peek(2)
	return buffered, string(magic)
}

// A gunzipper keeps a truncated archive from passing for truncated JSON.
type gunzipper struct{ z *gzip.Reader }

func (g gunzipper) Read(p []byte) (int, error) {
	n, err := g.z.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = gzipError(err)
	}
	return n, err
}

func gzipError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the gzip data is cut short")
	}
	return fmt.Errorf("the gzip data is damaged: %w", err)
}
