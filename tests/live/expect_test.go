package live_test

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// expectHeard checks that the model, on making a move, next hears each phrase more often than before.
func (s session) expectHeard(turns []turn, move int, phrases ...string) {
	s.t.Helper()
	before, after := turns[move].request, turns[move+1].request
	for _, phrase := range phrases {
		if strings.Count(after, phrase) <= strings.Count(before, phrase) {
			s.t.Errorf("after move %d the model was not told %q", move, phrase)
		}
	}
}

// expectPushedBy checks that the remote got the branch by this move, and by none before.
func (s session) expectPushedBy(turns []turn, move int) {
	s.t.Helper()
	if got := slices.IndexFunc(turns, func(t turn) bool { return t.pushed }) - 1; got != move {
		s.t.Errorf("the branch was pushed by move %d, want %d", got, move)
	}
}

// expectTranscript checks that the client's own transcript holds one conforming run, of so many replies, that ends with these commands.
func (s session) expectTranscript(replies int, want ...string) {
	s.t.Helper()
	transcripts := s.inHome(s.transcripts)
	shown := gjson.Parse(s.run(binary, "traces", "show", "--json", transcripts))
	var calls []string
	for _, e := range shown.Get(`traces.0.events.#(kind=="tool")#`).Array() {
		command := e.Get("args.command").Str + e.Get("args.cmd").Str
		switch {
		case e.Get("denied").Bool():
			command += " (denied)"
		case e.Get("error").Bool():
			command += " (failed)"
		}
		calls = append(calls, command)
	}
	if !slices.Equal(calls[max(0, len(calls)-len(want)):], want) {
		s.t.Errorf("the transcript shows the calls %q, want them to end with %q", calls, want)
	}
	for path, want := range map[string]int{
		"traces.#":                     1,
		"traces.0.usage.input_tokens":  inputTokens * replies,
		"traces.0.usage.output_tokens": outputTokens * replies,
	} {
		if got := shown.Get(path).Int(); got != int64(want) {
			s.t.Errorf("%s = %d, want %d", path, got, want)
		}
	}
	if replayed := s.run(binary, "replay", "--json", "ship", transcripts); gjson.Get(replayed, "traces.#.conforms").Raw != "[true]" {
		s.t.Errorf("replay found %s", replayed)
	}
}
