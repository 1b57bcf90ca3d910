package operation

// A position says how a command's exit status bears on its neighbours and on the script's, and where its output goes.
type position struct {
	// chained says that it runs only if the command before it succeeded.
	chained bool
	// masked says that the script can succeed although it failed.
	masked bool
	// ignored says that what is chained to it runs although it failed.
	ignored bool
	// fed says that it reads the output of the command before it.
	fed bool
	// saved says that some of its output goes to a file.
	saved bool
}

// and returns the positions on both sides of &&.
func (at position) and() (left, right position) {
	left, right = at, at
	left.ignored, right.chained, right.fed = false, true, false
	return left, right
}

// pipe returns the positions on both sides of |.
func (at position) pipe(pipefail bool) (left, right position) {
	left, right = at, at
	right.fed = true
	if pipefail {
		// The right side runs all the same, but it cannot make up for the left.
		right.chained = true
		return left, right
	}
	return left.detached(), right
}

// detached returns the position of a command whose failure has no consequence.
func (at position) detached() position {
	at.masked, at.ignored = true, true
	return at
}
