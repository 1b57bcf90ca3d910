// Package skill finds, reads and lints Agent Skills.
//
// A skill is a bundle of files, of which a client loads one, the entry. Reading
// it gives a name, a description and an outline of numbered clauses, each with
// its place in the file, so that whatever is compiled from a skill can cite it.
//
// The reader is lenient and the linter is strict. Whatever some client would
// load, [Load] loads; [Lint] then says which irregularities other clients will
// not forgive. Only input that is not text, or is over a limit, is refused.
//
// A [Skill] depends on nothing but its bundle, so [Open] of what [Skill.Pack]
// returns is the same skill in any process on any machine.
package skill
