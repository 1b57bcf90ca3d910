package skill

import "github.com/skillwright/skillwright/contracts"

// A Kind says which Markdown construct a clause is.
type Kind string

// The kinds of clause.
const (
	Heading   Kind = "heading"
	Paragraph Kind = "paragraph"
	Item      Kind = "item"
	Row       Kind = "row"
	Fence     Kind = "fence"
)

// A Clause is one node of a skill's outline.
//
// Its Text, Line and EndLine cover the clause itself and not its children. Text
// is Markdown source on one line, without list, heading, quote and check-box
// markers; that of a fence is its content, and that of a row is its cells joined
// by " | ". Directive is left for the compiler to set.
type Clause struct {
	contracts.Clause
	Kind Kind
	// Level is that of a heading, from 1 to 6.
	Level int
	// Ordinal is the number of an item of an ordered list, and otherwise 0.
	Ordinal int
	// Checkbox marks an item that starts with [ ] or [x].
	Checkbox bool
	// Lang is the language of a fence, in lower case. Indented code has none.
	Lang string
	// Code holds the inline code spans of Text, in order and without their backticks.
	Code []string
	// Cells are those of a row, and Header those of its table's header, which is no clause.
	Cells, Header []string
	// Parent is nil at the top level.
	Parent *Clause
	// Children are the section of a heading, or what follows the first paragraph of an item.
	Children []*Clause
}

// walkClauses visits trees in document order, and reports whether it reached the end.
func walkClauses(clauses []*Clause, yield func(*Clause) bool) bool {
	for _, c := range clauses {
		if !yield(c) || !walkClauses(c.Children, yield) {
			return false
		}
	}
	return true
}
