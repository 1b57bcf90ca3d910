package contracts

import "cmp"

// The values of the Format fields of the types below.
const (
	VersionFormat = "skillwright.version/1"
	ReviewFormat  = "skillwright.review/2"
	CurrentFormat = "skillwright.current/1"
)

// A Version is an immutable state of a skill, known by the digest of its JSON.
// Its parts are objects of the store, known by theirs.
type Version struct {
	Format string `json:"format"`
	// Parent is the version that it replaced. The first has none.
	Parent Digest `json:"parent,omitzero"`
	// After is the version that was published before it, if a rollback had set that one aside.
	After Digest `json:"after,omitzero"`
	// By is empty for the compiler.
	By      Proposer `json:"by,omitzero"`
	Source  Digest   `json:"source"`
	Machine Digest   `json:"machine"`
	// Behaviour is the digest of the machine without its support.
	Behaviour Digest `json:"behaviour"`
	// Compiled is the behaviour of the compiler's own machine, if Machine is a revision of that.
	Compiled Digest `json:"compiled,omitzero"`
	// Patch is the key of the patch that made Source of its parent's, if one did.
	Patch Digest `json:"patch,omitzero"`
	// Zip is the compressed bundle that Zip-on-Write has kept up. Without it, the source is compressed afresh.
	Zip Digest `json:"zip,omitzero"`
	// Skeleton is set if the machine was also compiled from the runs behind another skill's.
	Skeleton Skeleton `json:"skeleton,omitzero"`
	// Review grows as a candidate passes the gate.
	Review Digest `json:"review,omitzero"`
	// Traces says how much of the archive it has seen: the first so many traces.
	Traces int `json:"traces"`
	// Brought counts the last of those that came with a new Source, and are taken to be runs of it.
	Brought int `json:"brought,omitzero"`
}

// Previous returns the version that was published before v. Following it visits every version of a skill.
func (v *Version) Previous() Digest { return cmp.Or(v.After, v.Parent) }

// Basis returns the behaviour that the compiler gave v. While it still gives that, it has nothing to propose.
func (v *Version) Basis() Digest { return cmp.Or(v.Compiled, v.Behaviour) }

// A Proposer is a service, other than the compiler, that proposes candidates.
type Proposer string

// ByEvolver marks the only candidates that may drop or change an evolved guardrail.
const ByEvolver Proposer = "evolver"

// A Candidate is a version that has yet to pass the gate.
type Candidate struct {
	// ID tells one proposal from another.
	ID      string  `json:"id"`
	Version Version `json:"version"`
}

// A Review is what the gate found out about a machine.
type Review struct {
	Format string `json:"format"`
	Check  Check  `json:"check"`
	// Synopsis is that of the archive's replay.
	Synopsis Synopsis `json:"synopsis"`
}

// A Cause says what kept a candidate from being published.
type Cause string

// The causes of a rejection.
const (
	// CauseCheck: the validator found an error.
	CauseCheck Cause = "check"
	// CauseReplay: an archived trace no longer fits, or no longer fails.
	CauseReplay Cause = "replay"
	// CauseSuperseded: a build from another source has been requested since.
	CauseSuperseded Cause = "superseded"
	// CausePatch: a patch does not apply, or leaves a text that cannot be compiled.
	CausePatch Cause = "patch"
	// CauseStale: the parent is no longer current. The proposer tries again.
	CauseStale Cause = "stale"
	// CausePinned: a rollback has pinned the current version.
	CausePinned Cause = "pinned"
	// CauseFrozen: the bank is frozen, and the candidate is not the author's own change.
	CauseFrozen Cause = "frozen"
	// CauseIdentical: the current version has the same source and behaviour.
	CauseIdentical Cause = "identical"
)

// A Rejection says why a candidate was not published.
type Rejection struct {
	Cause  Cause  `json:"cause"`
	Reason string `json:"reason"`
}

// Current names the current version of a skill, in the store and among the plain files.
type Current struct {
	Format  string `json:"format"`
	Skill   Skill  `json:"skill"`
	Version Digest `json:"version"`
	// Candidate is the id of the proposal that was published last.
	Candidate string `json:"candidate"`
	// Latest is the version that it became, if a rollback has set that one aside.
	Latest Digest `json:"latest,omitzero"`
	// Pinned keeps Version current until a person unpins it, or builds a new text.
	Pinned bool `json:"pinned,omitzero"`
}

// Newest returns the version that was published last.
func (c *Current) Newest() Digest { return cmp.Or(c.Latest, c.Version) }
