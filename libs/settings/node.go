package settings

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// A node is a value in a document. It is valid until its parent gains or loses an item.
type node struct {
	value *hujson.Value
	doc   *document
	// margin is the line break and the indentation before the node. It is empty if the node shares its line.
	margin string
}

// An item is a member of an object or an element of an array, where first and last are the same.
type item struct{ first, last *hujson.Value }

func (d *document) top() node { return node{&d.root, d, d.newline} }

func (n node) kind() hujson.Kind { return n.value.Value.Kind() }

// items returns what n holds, and the text before its closing bracket. A literal has neither.
func (n node) items() (items []item, closing *hujson.Extra) {
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			items = append(items, item{&v.Members[i].Name, &v.Members[i].Value})
		}
		closing = &v.AfterExtra
	case *hujson.Array:
		for i := range v.Elements {
			items = append(items, item{&v.Elements[i], &v.Elements[i]})
		}
		closing = &v.AfterExtra
	}
	return items, closing
}

func (n node) child(it item) node {
	_, margin := cutMargin(it.first.BeforeExtra)
	return node{it.last, n.doc, margin}
}

// children returns the values in n.
func (n node) children() []node {
	items, _ := n.items()
	children := make([]node, len(items))
	for i, it := range items {
		children[i] = n.child(it)
	}
	return children
}

// member returns the value that has this name, if n is an object with one.
func (n node) member(name string) (node, bool) {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		for i, m := range object.Members {
			if text(m.Name) == name {
				return n.children()[i], true
			}
		}
	}
	return node{}, false
}

// text returns the string that v stands for, or "" if it is no literal.
func text(v hujson.Value) string {
	literal, _ := v.Value.(hujson.Literal)
	return literal.String()
}

// empty reports whether n holds no item and no comment.
func (n node) empty() bool {
	items, closing := n.items()
	return len(items) == 0 && closing != nil && closing.IsStandard()
}

// add puts a value at the end of n, laid out like the item before it. The name is used if n is an object.
func (n node) add(name string, value any) (node, error) {
	items, closing := n.items()
	comments, end := cutMargin(*closing)
	if end == "" && (len(items) > 0 || !closing.IsStandard()) {
		comments, end = "", comments // The bracket stays on the line that it shares.
	}
	var added hujson.Value
	var margin string
	switch {
	case len(items) > 0:
		last := items[len(items)-1]
		margin = n.child(last).margin
		if last.last.AfterExtra != nil { // a trailing comma
			added.AfterExtra = hujson.Extra{}
		}
	case hujson.Extra(end).IsStandard():
		if end = cmp.Or(end, n.margin); end != "" {
			margin = end + n.doc.indent
		}
	}
	// A comment at the end of a line must not swallow what is added.
	if margin == "" && comments != "" {
		margin = end
	}
	*closing = hujson.Extra(end)

	before := hujson.Extra(comments + margin)
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		if margin != "" {
			added.BeforeExtra = hujson.Extra(" ")
		}
		v.Members = append(v.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = before
		v.Elements = append(v.Elements, added)
	}
	child := n.children()[len(items)]
	return child, child.set(value)
}

// remove takes out the child at i, and is the inverse of add. The comments around it stay.
func (n node) remove(i int) {
	items, closing := n.items()
	gone, next := items[i], closing
	if i+1 < len(items) {
		next = &items[i+1].first.BeforeExtra
	}
	comments, margin := cutMargin(gone.first.BeforeExtra)
	after := string(gone.last.AfterExtra) + string(*next)
	if !hujson.Extra(comments).IsValid() && !strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n") {
		comments += margin // A line comment needs its line break.
	}
	*next = hujson.Extra(comments + after)
	// The last item prints with a trailing comma if its AfterExtra is not nil.
	if i > 0 && next == closing {
		if previous := items[i-1].last; gone.last.AfterExtra != nil {
			previous.AfterExtra = append(hujson.Extra{}, previous.AfterExtra...)
		} else {
			*closing, previous.AfterExtra = slices.Concat(previous.AfterExtra, *closing), nil
		}
	}
	if len(items) == 1 && closing.IsStandard() {
		*closing = nil
	}

	switch v := n.value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
}

// removeFunc removes the children for which del returns true, and reports whether there were any.
func (n node) removeFunc(del func(node) bool) (removed bool) {
	for i := len(n.children()) - 1; i >= 0; i-- {
		if del(n.children()[i]) {
			n.remove(i)
			removed = true
		}
	}
	return removed
}

// set replaces the value of n. One that differs only in layout or in the order of its keys is left as it is.
func (n node) set(value any) error {
	var layout []json.Options
	if n.margin != "" {
		layout = append(layout, jsontext.WithIndentPrefix(strings.TrimLeft(n.margin, "\r\n")), jsontext.WithIndent(n.doc.indent))
	}
	data, err := json.Marshal(value, layout...)
	if err != nil {
		return err
	}
	parsed, err := hujson.Parse(bytes.ReplaceAll(data, []byte("\n"), []byte(n.doc.newline)))
	if err != nil {
		return err
	}
	if n.value.Value == nil || canonical(*n.value) != canonical(parsed) {
		n.value.Value = parsed.Value
	}
	return nil
}

func canonical(v hujson.Value) string {
	v = v.Clone()
	v.Minimize()
	data := jsontext.Value(v.Pack())
	_ = data.Canonicalize() // The value is valid, since it has been parsed.
	return string(data)
}

// cutMargin splits the text before a token that begins a line into the comments
// above it and its margin. Before any other token, the margin is empty.
func cutMargin(extra hujson.Extra) (comments, margin string) {
	s := string(extra)
	rest := strings.TrimRight(s, " \t")
	if !strings.HasSuffix(rest, "\n") {
		return s, ""
	}
	comments = strings.TrimSuffix(strings.TrimSuffix(rest, "\n"), "\r")
	return comments, s[len(comments):]
}
