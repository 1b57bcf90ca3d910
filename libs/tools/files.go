package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
)

const (
	maxFile      = 32 << 20
	maxLine      = 2000
	defaultLines = 2000
)

// read lays a file out as OpenCode does, which the prompts of efsm-v1 machines describe.
func (w *workspace) read(_ context.Context, args arguments) (string, error) {
	file, err := args.text(pathNames...)
	if err != nil {
		return "", err
	}
	p, err := w.forReading(file)
	if err != nil {
		return "", err
	}
	defer p.Close()
	text, err := readText(p.Root, p.name)
	if err != nil {
		return "", err
	}
	first, limit := max(1, args.get("offset").Int()), cmp.Or(max(0, args.get("limit").Int()), defaultLines)
	var body strings.Builder
	var total, last int64
	for line := range strings.Lines(text) {
		// Room is left for one more line and the frame, so that a page is never clipped.
		if total++; total >= first && total-first < limit && body.Len() < maxOutput-4*maxLine {
			fmt.Fprintf(&body, "%d: %s\n", total, shorten(line))
			last = total
		}
	}
	footer := fmt.Sprintf("End of file - total %d lines", total)
	switch {
	case first > max(1, total):
		return "", fmt.Errorf("offset %d is past the end of %s, which has %d lines", first, file, total)
	case last < total:
		footer = fmt.Sprintf("Showing lines %d-%d of %d. Use offset=%d to continue.", first, last, total, last+1)
	}
	return fmt.Sprintf("<path>%s</path>\n<type>file</type>\n<content>\n%s\n(%s)\n</content>", file, body.String(), footer), nil
}

// shorten returns a line without its ending, and bounded.
func shorten(line string) string {
	if line = strings.TrimRight(line, "\r\n"); len(line) > maxLine {
		return strings.ToValidUTF8(line[:maxLine], "") + " (line cut short)"
	}
	return line
}

func (w *workspace) write(_ context.Context, args arguments) (string, error) {
	content, err := args.text("content")
	if err != nil {
		return "", err
	}
	return w.change(args, func(place) (string, error) { return content, nil })
}

// edit makes one replacement, or all of those under "edits" or none.
func (w *workspace) edit(_ context.Context, args arguments) (string, error) {
	edits := args.get("edits").Array()
	if len(edits) == 0 {
		edits = []gjson.Result{gjson.Result(args)}
	}
	return w.change(args, func(p place) (string, error) {
		text, err := readText(p.Root, p.name)
		if old, _ := arguments(edits[0]).text(oldNames...); old == "" && errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		for i := 0; i < len(edits) && err == nil; i++ {
			text, err = replace(text, arguments(edits[i]))
		}
		return text, err
	})
}

func replace(text string, args arguments) (string, error) {
	old, errOld := args.text(oldNames...)
	replacement, errNew := args.text("new_string", "newString", "new_str")
	if err := cmp.Or(errOld, errNew); err != nil {
		return "", err
	}
	switch n := strings.Count(text, old); {
	case old == "":
		// Small models ask for an addition in this way. Sent to write, they would lose the rest of the file.
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text + replacement, nil
	case n == 0:
		return "", errors.New("old_string is not in the file")
	case n > 1 && !args.get("replace_all", "replaceAll").Bool():
		return "", fmt.Errorf("old_string occurs %d times: include more of the text around it, or set replace_all", n)
	}
	return strings.ReplaceAll(text, old, replacement), nil
}

// change gives new content to the file that a call names.
func (w *workspace) change(args arguments, content func(place) (string, error)) (string, error) {
	file, err := args.text(pathNames...)
	if err != nil {
		return "", err
	}
	p, err := w.forWriting(file)
	if err != nil {
		return "", err
	}
	defer p.Close()
	w.editing.Lock()
	defer w.editing.Unlock()
	text, err := content(p)
	if err != nil {
		return "", err
	}
	if err := writeText(p.Root, p.name, text); err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote %d bytes to %s", len(text), file), nil
}

func readText(root *os.Root, name string) (string, error) {
	file, err := openRegular(root, name, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	switch data, err := io.ReadAll(io.LimitReader(file, maxFile+1)); {
	case err != nil:
		return "", err
	case len(data) > maxFile:
		return "", fmt.Errorf("%s is over %d MiB: use the shell on it", name, maxFile>>20)
	case bytes.IndexByte(data, 0) >= 0:
		return "", fmt.Errorf("%s is a binary file", name)
	default:
		return string(data), nil
	}
}

func writeText(root *os.Root, name, text string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := openRegular(root, name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// openRegular refuses a pipe or a device, on which a call could wait for ever.
func openRegular(root *os.Root, name string, flag int) (*os.File, error) {
	file, err := root.OpenFile(name, flag|syscall.O_NONBLOCK, 0o666)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, cmp.Or(err, fmt.Errorf("%s is not a regular file", name))
	}
	return file, nil
}
