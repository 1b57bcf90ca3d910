package mine

import "cmp"

// A fact is something that a run shows of the operation Op. Its kind says what A, B and C are.
type fact struct {
	Kind kind   `json:"k"`
	Op   string `json:"op,omitzero"`
	A    string `json:"a,omitzero"`
	B    string `json:"b,omitzero"`
	C    string `json:"c,omitzero"`
	D    string `json:"d,omitzero"`
}

func (f fact) compare(g fact) int {
	return cmp.Or(cmp.Compare(f.Kind, g.Kind), cmp.Compare(f.Op, g.Op), cmp.Compare(f.A, g.A), cmp.Compare(f.B, g.B), cmp.Compare(f.C, g.C), cmp.Compare(f.D, g.D))
}

// theEnd stands for the end of the run, as if that were a last call which succeeded.
const theEnd = ""

type kind uint8

// Facts that a run shows if any call does.
const (
	// used: it was called, through the tool A, in a run whose outcome was B. Only this and the next three count for driven runs.
	used kind = iota
	// takes: it had the argument A, of type B.
	takes
	// slot: it came, unasked for by the text, after the first A of the actions that the text requires.
	slot
	// talks: the user answered the agent.
	talks
	// called: it was called.
	called
	// serves: it was called. Its witnesses are the requests that the runs began with.
	serves
	// repeated: it succeeded twice, with the same value of the argument A if that is set.
	repeated
	// stale: the operation A, or any but a write if A is empty, succeeded between the user's answer and it.
	stale
	// passes: it had a value at the argument path A; unlike: one that is no id; unseen: one that nobody had
	// given; unsourced: one that no result had.
	passes
	unlike
	unseen
	unsourced
	// sourced: a value at the argument path A had been in a result of B, at the path C. Its witnesses are values.
	sourced
	// supplies: its result was the first to show a value that a later call used.
	supplies
	// changes: its result showed a record changed, in the field A, to a value that was not among its arguments;
	// or in any way, if A is empty.
	changes
	// told: a value at the argument path A was one that the user had given, and no result.
	told
	// glances: it is free, and came after the first A of the actions that the text requires.
	glances
)

// Facts that a run shows if every call does.
const (
	// after: A had succeeded, and B too if that is set.
	after kind = iota + firstUniversal
	// keyed: A had succeeded with its argument C equal to this call's argument B.
	keyed
	// answered: the user had answered the agent.
	answered
	// has: it had the argument A.
	has
	// copies: its argument A was the value at the path C in the latest result of B. Its witnesses are values.
	copies

	firstUniversal kind = 32
)

// Facts that have a value.
const (
	// finds: the field B of the latest result of A, on the key that is this call's argument C and A's argument D, if set.
	finds kind = iota + 64
	// gives: the field A of its own result.
	gives
	// leads: a test of the field A of its own result, a separator, and what came next.
	leads
	// fixes: the argument A.
	fixes
)

// listed starts the name of a field of listed records, where a fact has it in place of an argument.
const listed = "*."

// anyValue stands for a value that must not be learned.
const anyValue = "\x00"

// What can come next, besides an operation.
const (
	separator = "\x1f"
	nextUser  = "\x01"
)
