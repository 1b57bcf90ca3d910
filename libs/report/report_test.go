package report_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/report"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// words returns what a person reads on the page.
func words(page string) string {
	_, body, _ := strings.Cut(page, "<body>")
	body, _, _ = strings.Cut(body, "<script>")
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(body, " "))), " ")
}

func captures(pattern, page string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

func says(t *testing.T, page string, phrases ...string) {
	t.Helper()
	text := words(page)
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("the page does not say %q", phrase)
		}
	}
}

// everything returns arguments that bring out each section of the page.
func everything() (*contracts.Machine, *contracts.Check, []contracts.Verdict) {
	m := chain(3)
	m.Description = "Ships the parts."
	m.Rules[2] = contracts.Rule{
		ID: "never-1", Kind: contracts.RuleNever, Origin: contracts.OriginMined,
		On: []contracts.Pattern{{Operation: "make part2"}}, Support: &contracts.Support{Runs: 9, Exceptions: 1},
	}
	m.States[2].Prompt = strings.Repeat("Think. ", 50)
	m.States[4].Set = []contracts.Assignment{{Var: "total", To: "total + 1"}}
	m.States[6].Clauses = nil
	m.States[4].Writes = []string{"plan"}
	return m, &contracts.Check{
		LongestRun: 25, Proved: []string{"must-1"}, Uncovered: []string{"S2"}, Unobservable: []string{"S3"},
		Findings: []contracts.Finding{
			{Severity: contracts.SeverityWarning, Code: "dead-edge", Message: "an edge is never taken", State: "build2"},
			{Severity: contracts.SeverityError, Code: "unbounded-loop", Message: "it can loop for ever", Fix: "count the loop", State: "prepare1", Path: []string{"prepare1", "build1", "prepare1"}},
		},
	}, archive(8)
}

func TestPageGivesTheWholeAccount(t *testing.T) {
	m, c, r := everything()
	says(t, render(t, m, c, r),
		"8 states the longest run visits 25",
		"3 rules 2 stated, 1 mined, 1 proved",
		"75% of runs conform 6 of 8",
		"75% of runs fit",
		"1 error 1 warning",
		"Build part 1 SKILL.md:11 2 of 8 runs deviated",
		"Build part 3 SKILL.md:13 unobservable",
		"build2 tool an edge is never taken SKILL.md:12 S2 Run make part2 and fix what it reports.",
		"prepare3 agent Step 3: Build part 3 Prompt Make the part ready.",
		`Calls shell command: ${command} cwd: "." Keeps log ← output ok ← ok Rules make part2 never runs`,
		"if tries1 < 3 → prepare1 , counting tries1 otherwise → fallback",
		"must-1 proved broken in 2 of 8 runs",
		"never-1 at run time 9 runs, 1 exception",
		"run-4 1 deviation outcome success event 12 make part1 never ran SKILL.md:11 Build the first part.",
		"no state calls tool 5 run-5, event 3",
		"Findings error it can loop for ever Fix: count the loop prepare1 build1 prepare1 unbounded-loop",
		"make part1 write it builds",
		"1 uncovered", "1 unobservable",
	)
}

func TestRulesThatAModelReadStandApart(t *testing.T) {
	m, c, r := everything()
	m.Rules[2].Origin, m.Rules[2].Drafted = contracts.OriginStated, true
	says(t, render(t, m, c, r), "3 rules 2 stated, 1 read by a model, 0 mined", "enforced like stated rules make part2 never runs")
}

func TestPageWithoutRunsClaimsNothingAboutThem(t *testing.T) {
	page := render(t, chain(2), new(contracts.Check), nil)
	says(t, page, "no runs replayed", "watched by a rule")
	if strings.Contains(words(page), "deviated") {
		t.Error("the page speaks of deviations")
	}
}

// taint appends text to every string that v holds. Ids change alike, so they still match.
func taint(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.Pointer:
		taint(v.Elem(), text)
	case reflect.Struct:
		for _, field := range v.Fields() {
			taint(field, text)
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes(append(v.Bytes(), text...))
			return
		}
		for i := range v.Len() {
			taint(v.Index(i), text)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			value := reflect.New(v.Type().Elem()).Elem()
			value.Set(v.MapIndex(key))
			taint(value, text)
			v.SetMapIndex(key, value)
		}
	case reflect.String:
		v.SetString(v.String() + text)
	default:
	}
}

func TestHostileTextStaysText(t *testing.T) {
	for _, hostile := range []string{
		`"'><evil>`, `" evil="`, "`<evil>`", "**<evil>**", "```\n<evil>\n```", "</script></style><evil>", "\x00\xff%<evil>",
	} {
		m, c, r := everything()
		taint(reflect.ValueOf(m), hostile)
		taint(reflect.ValueOf(c), hostile)
		taint(reflect.ValueOf(r), hostile)
		page := render(t, m, c, r)
		if strings.Contains(page, "<evil") || strings.Contains(page, `evil="`) || strings.Count(page, "</script>") != 1 {
			t.Errorf("%q became markup", hostile)
		}
		if strings.Contains(page, "\x00") {
			t.Errorf("%q made the page a binary file", hostile)
		}
		says(t, page, "evil")
	}
}

func TestPageIsSelfContained(t *testing.T) {
	m, c, r := everything()
	for _, page := range []string{render(t, m, c, r), render(t, hub(8), new(contracts.Check), nil)} {
		if found := captures(`(https?:|src=|url\(|@import|<link|style="|\son\w+=")`, page); found != nil {
			t.Errorf("the page holds %q", found)
		}
		ids := captures(`\sid="([^"]*)"`, page)
		for _, href := range captures(`href="([^"]*)"`, page) {
			if id, local := strings.CutPrefix(href, "#"); !local || !slices.Contains(ids, id) {
				t.Errorf("the link %q leads to nothing on the page", href)
			}
		}
		if len(set(ids)) != len(ids) {
			t.Errorf("some ids repeat: %v", ids)
		}
	}
}

func TestPolicyAdmitsOnlyThePagesOwnCode(t *testing.T) {
	page := render(t, chain(1), new(contracts.Check), nil)
	want := "default-src 'none'; base-uri 'none'; form-action 'none'"
	for _, element := range []string{"style", "script"} {
		sum := sha256.Sum256([]byte(captures(`(?s)<`+element+`>(.*)</`+element+`>`, page)[0]))
		want += fmt.Sprintf("; %s-src 'sha256-%s'", element, base64.StdEncoding.EncodeToString(sum[:]))
	}
	if got := html.UnescapeString(captures(`Content-Security-Policy" content="([^"]*)"`, page)[0]); got != want {
		t.Errorf("policy = %s, want %s", got, want)
	}
}

func TestRenderIsDeterministicAndChangesNothing(t *testing.T) {
	m, c, r := everything()
	first := render(t, m, c, r)
	for range 20 {
		if render(t, m, c, r) != first {
			t.Fatal("two pages of one machine differ")
		}
	}
	if m0, c0, r0 := everything(); !reflect.DeepEqual([]any{m, c, r}, []any{m0, c0, r0}) {
		t.Error("Render changed its arguments")
	}
}

func TestLargeArchiveGivesASmallPageThatKeepsRareFaults(t *testing.T) {
	r := archive(5000)
	r[4999].Conforms = false
	r[4999].Findings = []contracts.Deviation{{Message: "a rare fault", Rule: "must-2", Origin: contracts.OriginStated}}
	page := render(t, chain(2), new(contracts.Check), r)
	says(t, page, "1251 of 5000 runs broke a rule", "a rare fault", "and 1211 more runs", "and 980 more runs")
	if len(page) > 64<<10 {
		t.Errorf("the page takes %d bytes", len(page))
	}
}

func TestLongCounterexampleKeepsBothEnds(t *testing.T) {
	path := slices.Concat([]string{"prepare1"}, slices.Repeat([]string{"build1"}, 98), []string{"done"})
	c := &contracts.Check{Findings: []contracts.Finding{{Code: "rule-broken", Message: "too far", Path: path}}}
	says(t, render(t, chain(1), c, nil), "too far prepare1 build1", "build1 70 more states build1", "build1 done rule-broken")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestRenderReportsAFailedWrite(t *testing.T) {
	if err := report.Render(fullDisk{}, chain(1), new(contracts.Review), nil); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("err = %v, want the writer's", err)
	}
}

func BenchmarkRender(b *testing.B) {
	for _, bench := range []struct {
		m    *contracts.Machine
		runs int
	}{{chain(49), 0}, {chain(499), 0}, {hub(25), 0}, {hub(250), 0}, {chain(49), 5000}} {
		b.Run(fmt.Sprintf("%s/states=%d/runs=%d", bench.m.Name, len(bench.m.States), bench.runs), func(b *testing.B) {
			r := review(new(contracts.Check), archive(bench.runs))
			for b.Loop() {
				if err := report.Render(io.Discard, bench.m, r, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
