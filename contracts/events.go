package contracts

// TraceRecorded brings one trace, or a batch of them, to a skill's archive.
type TraceRecorded struct {
	Header
	Trace *Trace `json:"trace,omitzero" jsonschema:"oneof_required=trace"`
	// Batch holds traces as JSON Lines.
	Batch *Payload `json:"batch,omitzero" jsonschema:"oneof_required=batch"`
	// Deferred puts learning off, because the sender has more to send.
	Deferred bool `json:"deferred,omitzero"`
}

// TraceReplayed says that the traces of a TraceRecorded are in the archive.
type TraceReplayed struct {
	Header
	// Recorded is the id of that message.
	Recorded string `json:"recorded"`
	// Also holds the ids of further ones that were waiting behind it. Each had one trace, and no correlation of its own.
	Also     []string `json:"also,omitempty"`
	Deferred bool     `json:"deferred,omitzero"`
	// Traces is empty while the skill has no version to replay them against.
	Traces []Judgement `json:"traces"`
}

// Due reports whether the traces are to be learned from now.
func (m *TraceReplayed) Due() bool { return !m.Deferred }

// A Judgement is the gist of a verdict.
type Judgement struct {
	Trace    Digest `json:"trace"`
	Good     bool   `json:"good"`
	Conforms bool   `json:"conforms"`
	Fits     bool   `json:"fits"`
}

// BuildRequested asks for a version compiled from a source and the skill's whole archive.
type BuildRequested struct {
	Header
	Source Digest `json:"source"`
	// Zip is the source's compressed bundle, if the compressor has made one.
	Zip Digest `json:"zip,omitzero"`
	// Patch is set if Source is what that made of the source Base. If Base is no longer current, the compiler applies the patch again.
	Patch *SkillPatched `json:"patch,omitzero"`
	Base  Digest        `json:"base,omitzero"`
	// Brought counts the traces that have just been archived as runs of Source.
	Brought int `json:"brought,omitzero"`
}

// SkillPatched asks for a change to the stored text of a skill. A JobFinished answers it.
type SkillPatched struct {
	Header
	// Base is the source that the change was written against. If another is current, a diff is applied to that, if it still fits.
	Base Digest `json:"base"`
	// Diff is a unified diff of the author's files.
	Diff string `json:"diff,omitzero" jsonschema:"oneof_required=diff"`
	// Source is the changed source as a whole.
	Source Digest `json:"source,omitzero" jsonschema:"oneof_required=source"`
}

// Key is the same for two events that ask for one change of one text. The change is made only once.
func (m *SkillPatched) Key() Digest { return DigestOf([]byte(string(m.Base+m.Source) + m.Diff)) }

// CandidateProposed hands a candidate to the gate.
type CandidateProposed struct {
	Header
	Candidate Candidate `json:"candidate"`
}

// CandidateChecked says that the validator has passed a candidate.
type CandidateChecked struct {
	Header
	Candidate Candidate `json:"candidate"`
}

// CandidateReplayed says that the replayer has passed a candidate.
type CandidateReplayed struct {
	Header
	Candidate Candidate `json:"candidate"`
}

// CandidateRejected says that a candidate will not be published.
type CandidateRejected struct {
	Header
	Candidate Candidate `json:"candidate"`
	Rejection Rejection `json:"rejection"`
}

// VersionPublished says that a candidate has become its skill's current version.
type VersionPublished struct {
	Header
	Candidate Candidate `json:"candidate"`
	Version   Digest    `json:"version"`
}

// JobFinished tells what came of a BuildRequested, or of learning after a TraceReplayed.
type JobFinished struct {
	Header
	// Candidate is the last one that the job proposed, if it proposed any.
	Candidate *Candidate `json:"candidate,omitzero"`
	// Rejection is set if the job would have changed the skill but was not let to.
	Rejection *Rejection `json:"rejection,omitzero"`
}

// Topic implements Message.
func (*TraceRecorded) Topic() Topic { return TopicTraceRecorded }

// Topic implements Message.
func (*TraceReplayed) Topic() Topic { return TopicTraceReplayed }

// Topic implements Message.
func (*BuildRequested) Topic() Topic { return TopicBuildRequested }

// Topic implements Message.
func (*SkillPatched) Topic() Topic { return TopicSkillPatched }

// Topic implements Message.
func (*CandidateProposed) Topic() Topic { return TopicCandidateProposed }

// Topic implements Message.
func (*CandidateChecked) Topic() Topic { return TopicCandidateChecked }

// Topic implements Message.
func (*CandidateReplayed) Topic() Topic { return TopicCandidateReplayed }

// Topic implements Message.
func (*CandidateRejected) Topic() Topic { return TopicCandidateRejected }

// Topic implements Message.
func (*VersionPublished) Topic() Topic { return TopicVersionPublished }

// Topic implements Message.
func (*JobFinished) Topic() Topic { return TopicJobFinished }
