package trace

import (
	"bytes"
	"io"
	"slices"
	"sync"
)

const readSize = 32 << 10

// A window is the part of a stream that has been read but not yet consumed.
// It lets the scanner try a record and, if that fails, go back to its second line.
type window struct {
	src  io.Reader
	room int64 // bytes that src may still give
	err  error // what ended src

	store []byte // the memory behind data
	data  []byte
	line  int // of data[0]
	// outliner holds the outline of the last record, whose text is in the store.
	outliner outliner
}

// spareWindows lets thousands of small files be read without new memory for each.
var spareWindows = sync.Pool{New: func() any { return new(window) }}

func newWindow(src io.Reader) *window {
	w := spareWindows.Get().(*window)
	*w = window{src: src, room: maxFileSize, line: 1, store: w.store, data: w.store[:0], outliner: w.outliner}
	return w
}

// release gives up the window's memory, and that of the last record.
func (w *window) release() { spareWindows.Put(w) }

// grow adds to the data, or says why it cannot. It invalidates slices of the data.
func (w *window) grow() error {
	if w.err != nil {
		return w.err
	}
	if len(w.data) > maxRecordSize {
		return errRecordSize
	}
	if cap(w.data)-len(w.data) < readSize {
		// Leaving as much free as is in use makes the copying linear overall.
		w.store = slices.Grow(w.store[:0], min(2*len(w.data), maxRecordSize)+readSize)
		w.data = append(w.store, w.data...)
	}
	n, err := io.ReadAtLeast(w.src, w.data[len(w.data):][:readSize], 1)
	w.data, w.err = w.data[:len(w.data)+n], err
	if w.room -= int64(n); w.room < 0 {
		w.err = errFileSize
	}
	return w.err
}

// consume drops the first n bytes of the data.
func (w *window) consume(n int) {
	w.line = w.lineAt(n)
	w.data = w.data[n:]
}

// lineAt returns the line of an offset into the data.
func (w *window) lineAt(offset int) int {
	return w.line + bytes.Count(w.data[:offset], []byte{'\n'})
}

// skipSpace consumes white space, and returns how much of it there was on the
// line that it stops in. After it, the data is empty only if there is an error.
func (w *window) skipSpace() (indent int, err error) {
	for {
		// Byte-order marks count as space: joining files leaves them between records.
		space := w.data[:len(w.data)-len(bytes.TrimLeft(w.data, " \t\r\n\ufeff"))]
		if i := bytes.LastIndexByte(space, '\n'); i >= 0 {
			indent = -i - 1
		}
		indent += len(space)
		if w.consume(len(space)); len(w.data) > 0 {
			return indent, nil
		}
		if err := w.grow(); err != nil {
			return 0, err
		}
	}
}

// peekLine returns the data up to the end of the line or of the stream. It gives up once it has more than limit bytes.
func (w *window) peekLine(limit int) []byte {
	for searched := 0; ; {
		if i := bytes.IndexByte(w.data[searched:], '\n'); i >= 0 {
			return w.data[:searched+i]
		}
		if searched = len(w.data); searched > limit || w.grow() != nil {
			return w.data
		}
	}
}

// skipLine consumes up to the end of the line, however long, or of the stream.
func (w *window) skipLine() {
	for {
		if i := bytes.IndexByte(w.data, '\n'); i >= 0 {
			w.consume(i)
			return
		}
		if w.consume(len(w.data)); w.grow() != nil {
			return
		}
	}
}

// A lookahead reads on through a window without consuming anything.
type lookahead struct {
	*window
	offset int
}

func (l *lookahead) Read(p []byte) (int, error) {
	if l.offset == len(l.data) {
		if err := l.grow(); err != nil {
			return 0, err
		}
	}
	n := copy(p[:min(len(p), readSize)], l.data[l.offset:])
	l.offset += n
	return n, nil
}
