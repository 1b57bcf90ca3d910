package trace_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/fault"
	"github.com/skillwright/skillwright/libs/trace"
)

func TestIrregularTextReadsLikeClean(t *testing.T) {
	clean := run("é") + run("b")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := mustCollect(t, decode(clean))
	for name, text := range map[string]string{
		"byte-order marks": "\ufeff" + run("é") + "\ufeff" + run("b"),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n \t\n"),
		"no final newline": strings.TrimSpace(clean),
		"UTF-16":           utf16,
		"gzip":             gzipped(clean),
		"joined gzip":      gzipped(run("é")) + gzipped(run("b")),
		"list":             "[" + run("é") + "," + run("b") + "]",
		"pretty":           strings.NewReplacer("{", "{\n", ",", ",\n").Replace(clean),
		"duplicate names":  strings.ReplaceAll(clean, `{"id"`, `{"id":"x","messages":[{"role":"tool"}],"id"`),
		"invalid UTF-8":    strings.ReplaceAll(clean, `{"id"`, "{\"note\":\"\xff\\ud800\",\"id\""),
	} {
		expect(t, name, mustCollect(t, decode(text)), want)
	}
	expect(t, "a byte at a time", mustCollect(t, trace.Decode("runs", iotest.OneByteReader(strings.NewReader(run("é")+run("b"))))), want)
}

var damaged = []struct {
	name, text string
	ids        []string
	problems   []string
}{
	{"empty", " \n", nil, []string{"runs.jsonl:1: the file is empty"}},
	{"empty list", "[]", nil, []string{"runs.jsonl:1: no traces found"}},
	{"not JSON", "# Notes\n{{ x }}\n", nil, []string{"runs.jsonl:1: unknown format"}},
	{"other JSON", "{\"a\":1}\n{\"a\":2}\n", nil, []string{"runs.jsonl:1: unknown format; expected a trace of one of these"}},
	{
		"strangers among runs", "{}\n" + run("a") + "oops\n" + run("b") + "{}",
		[]string{"a", "b"},
		[]string{"runs.jsonl:1: unknown format", "runs.jsonl:3: unknown format", "runs.jsonl:5: unknown format"},
	},
	{
		"bad syntax in a pretty list", "[\n  " + run("a") + "  ,\n  {\n    \"id\": oops,\n    \"messages\": [\n      {}\n    ]\n  },\n  " + run("b") + "]",
		[]string{"a", "b"},
		[]string{"runs.jsonl:5: invalid JSON: invalid character 'o'"},
	},
	{"list cut inside a run", "[" + run("a") + "," + run("b")[:20], []string{"a"}, []string{"runs.jsonl:2: the record is cut short"}},
	{"list cut after a run", `{"traces":[` + run("a") + ",", []string{"a"}, []string{"runs.jsonl:2: the file is cut short"}},
	{"envelope cut after its list", `{"traces":[` + run("a") + `],"x`, []string{"a"}, []string{"runs.jsonl:2: the object around"}},
	{"gzip without its end", strings.TrimSuffix(gzipped(run("a")), "\x00\x00"), []string{"a"}, []string{"runs.jsonl:2: the gzip data is cut short"}},
	{"gzip header alone", "\x1f\x8b\x08", nil, []string{"runs.jsonl:1: the gzip data is cut short"}},
	{
		"wrong members", `{"id":"x","messages":"hi"}
		{"id":[],"messages":[]}
		{"id":"x","messages":[]}
		{"reward":"high","messages":[]}
		{"messages":[{"role":"robot"}]}
		{"messages":[{"role":"assistant","tool_calls":[{"id":"1"}]}]}
		{"format":"skillwright.trace/2"}
		{"outcome":"won","events":[{"kind":"user"}]}
		{"events":[{"kind":"thought"}]}
		` + run("a"),
		[]string{"a"},
		[]string{
			"runs.jsonl:1: OpenAI chat: messages must be a list",
			"runs.jsonl:2: OpenAI chat: id: must be a string or a number",
			"runs.jsonl:3: OpenAI chat: the run has no messages",
			"runs.jsonl:4: OpenAI chat: reward: must be a number",
			`runs.jsonl:5: OpenAI chat: message 0 has the role "robot"`,
			"runs.jsonl:6: OpenAI chat: message 0 has a tool call without a name",
			`runs.jsonl:7: Skillwright: the format is "skillwright.trace/2"`,
			`runs.jsonl:8: Skillwright: the outcome is "won"`,
			`runs.jsonl:9: Skillwright: event 0 has the kind "thought"`,
		},
	},
	{
		"nesting", `{"a":` + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + "}\n" + run("a"),
		[]string{"a"},
		[]string{"runs.jsonl:1: the record is nested deeper than the limit of 1000 levels"},
	},
}

func TestDamage(t *testing.T) {
	for _, tt := range damaged {
		t.Run(tt.name, func(t *testing.T) {
			traces, problems := collect(decode(tt.text))
			expect(t, "ids", ids(traces), tt.ids)
			expectProblems(t, problems, tt.problems...)
		})
	}
}

func TestLineCutAnywhere(t *testing.T) {
	line := strings.TrimSpace(run("cut"))
	for n := 1; n < len(line); n++ {
		for after, want := range map[string][]string{
			"":                           {"a"},
			"\n":                         {"a"},
			"\n" + run("b"):              {"a", "b"},
			"\r\n" + run("b") + run("c"): {"a", "b", "c"},
		} {
			traces, problems := collect(decode(run("a") + line[:n] + after))
			expect(t, "ids around "+line[:n], ids(traces), want)
			expectProblems(t, problems, "runs.jsonl:2: the record is cut short")
		}
	}
}

func TestFileIsGivenUpAfterManyBadRecords(t *testing.T) {
	_, problems := collect(decode(run("a") + strings.Repeat("{}\n", 5000)))
	expectProblems(t, problems[1000:], "runs.jsonl:1001: the limit of 1000 unreadable records")
}

// endless repeats its text for ever.
type endless struct {
	text   string
	offset int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.offset:])
	e.offset = (e.offset + n) % len(e.text)
	return n, nil
}

func TestRecordOverTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 130 MiB")
	}
	padding := io.LimitReader(&endless{text: `"` + strings.Repeat("x", 1<<10-3) + `",`}, 130<<20)
	huge := io.MultiReader(strings.NewReader(run("a")+`{"padding":[`), padding, strings.NewReader("0]}\n"+run("b")))
	traces, problems := collect(trace.Decode("runs", huge))
	expect(t, "ids", ids(traces), []string{"a", "b"})
	expectProblems(t, problems, "runs:2: the record is over the limit of 128 MiB")
}

func TestDecodeStreams(t *testing.T) {
	for _, opening := range []string{"", "[", `{"info":{},"simulations":[`} {
		n := 0
		for _, err := range trace.Decode("runs", io.MultiReader(strings.NewReader(opening), &endless{text: run("a")})) {
			if err != nil {
				t.Fatalf("after %q: %v", opening, err)
			}
			if n++; n == 2000 {
				break
			}
		}
		expect(t, "traces of an endless stream", n, 2000)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(tau2Results)
	for _, tt := range chats {
		f.Add("[" + tt.messages + "]")
	}
	for _, tt := range damaged {
		f.Add(tt.text)
	}
	for _, tt := range sessions {
		f.Add(tt.lines.String())
	}
	for _, tt := range slices.Concat(rollouts, geminiSessions, openCodeSessions, trajectories, exchanges, spanExports, hexisRuns) {
		f.Add(tt.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		results := 0
		for got, err := range decode(text) {
			if results++; err != nil {
				if problem, ok := errors.AsType[*fault.Error](err); !ok || problem.Line < 1 || got != nil {
					t.Fatalf("the problem %q has no line, or comes with a trace", err)
				}
				continue
			}
			data, err := contracts.Marshal(got)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, "the trace, written and read again", decodeOne(t, string(data)), got)
		}
		if results == 0 {
			t.Error("neither a trace nor a problem")
		}
	})
}
