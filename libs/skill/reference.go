package skill

// A ReferenceKind says how a reference is written.
type ReferenceKind string

// The kinds of reference.
const (
	// Link is a Markdown link or image.
	Link ReferenceKind = "link"
	// BarePath is a path in prose or in code.
	BarePath ReferenceKind = "path"
)
