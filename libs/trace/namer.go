package trace

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A namer makes ids for the traces of one file that have none.
type namer struct {
	stem  string
	taken map[string]int
}

func newNamer(stem string) *namer { return &namer{stem: stem, taken: map[string]int{}} }

// unique returns id, numbered if it was given out before.
func (n *namer) unique(id string) string {
	if n.taken[id]++; n.taken[id] > 1 {
		return fmt.Sprintf("%s~%d", id, n.taken[id])
	}
	return id
}

// byPosition names a record by its line or, since a list may be all on one line, by its place in the list.
func (n *namer) byPosition(rec record) string {
	if rec.item > 0 {
		return fmt.Sprintf("%s#%d", n.stem, rec.item)
	}
	return n.unique(fmt.Sprintf("%s:%d", n.stem, rec.line))
}

// splitName returns a file's name without its extension, and the extension in lower case. Both ignore a final ".gz".
func splitName(path string) (stem, ext string) {
	name := filepath.Base(path)
	if ext := filepath.Ext(name); strings.EqualFold(ext, ".gz") {
		name = strings.TrimSuffix(name, ext)
	}
	ext = filepath.Ext(name)
	return strings.TrimSuffix(name, ext), strings.ToLower(ext)
}
