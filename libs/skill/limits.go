package skill

const mib = 1 << 20

// Limits on a bundle. Exceeding one gives an error that wraps [ErrLimit].
const (
	maxBundleBytes   = 64 * mib
	maxBundleEntries = 10_000 // files and folders
)

// Limits on a Markdown file, which keep the time to parse it linear in its size.
const (
	maxMarkdownBytes    = 2 * mib
	maxFrontMatterBytes = 64 << 10
	maxNesting          = 32   // lists and quotes within one another
	maxParagraphLines   = 5000 // or rows of a table
	maxBrackets         = 2000 // in one paragraph, heading or cell
	maxPathBytes        = 1024 // of a reference; anything longer is not taken for one
)

// Limits on a search for skills, as the Agent Skills client guide advises.
const (
	maxSearchDepth   = 6
	maxSearchFolders = 2000
)
