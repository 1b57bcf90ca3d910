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

// openText returns what r holds as UTF-8 without a byte-order mark, decompressed if it is gzip.
func openText(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, readSize)
	r = buffered
	// A failure to peek recurs on the first read, and is reported then.
	if magic, _ := buffered.Peek(len(gzipMagic)); string(magic) == gzipMagic {
		z, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, gzipError(err)
		}
		r = gunzipper{z}
	}
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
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
