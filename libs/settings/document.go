package settings

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/skillwright/skillwright/libs/jsonfile"
)

const byteOrderMark = "\ufeff"

// A document is a JSON object that prints as the very text it was parsed from.
type document struct {
	mark   string // the byte-order mark, if there is one
	source []byte
	root   hujson.Value
	// newline and indent are the file's own, for the lines that are added.
	newline, indent string
}

// parse reads a settings file. One with nothing in it stands for an empty object.
func parse(text string, comments bool) (*document, error) {
	d := new(document)
	text, marked := strings.CutPrefix(text, byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	// The parser wants a line break after a comment, also on the last line. String takes it off again.
	d.source = []byte(text + "\n")

	var err error
	if d.root, err = hujson.Parse(d.source); err != nil {
		return nil, syntaxError(err)
	}
	standard := d.root.Clone()
	if comments {
		standard.Standardize()
	}
	// The strict parser also refuses a key that occurs twice, of which clients may read either.
	if err := jsonfile.Unmarshal(standard.Pack(), new(jsontext.Value)); err != nil {
		return nil, err
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, d.fault(&d.root, "the settings are not an object")
	}

	d.newline = "\n"
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if len(object.Members) == 0 {
		d.indent = "  "
	} else if _, margin := cutMargin(object.Members[0].Name.BeforeExtra); margin != "" {
		d.indent = strings.TrimLeft(margin, "\r\n")
	}
	return d, nil
}

// syntaxError recovers the line from an error of hujson, which gives it only as text.
func syntaxError(err error) error {
	var line int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d", &line); scanErr != nil {
		return err
	}
	return &jsonfile.Error{Line: line, Err: fmt.Errorf("invalid JSON: %w", cmp.Or(errors.Unwrap(err), err))}
}

// fault returns an error at the line of a parsed value.
func (d *document) fault(at *hujson.Value, message string) error {
	return &jsonfile.Error{Line: jsonfile.LineAt(d.source, at.StartOffset), Err: errors.New(message)}
}

func (d *document) String() string {
	return d.mark + strings.TrimSuffix(string(d.root.Pack()), "\n")
}
