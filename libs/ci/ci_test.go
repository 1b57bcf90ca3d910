package ci_test

import (
	"encoding/xml"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/ci"
)

// markup is text that a skill or a trace may hold, and that each format could take for its own.
const markup = "\x1b[31m\x00 ]]> </failure> &amp; \"{0}\" [here](1) \xff"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func finding(rule string, severity contracts.Severity, file, message string) ci.Finding {
	return ci.Finding{Rule: rule, Title: "about " + rule, Severity: severity, File: file, Line: 3, Message: message}
}

func sample() *ci.Report {
	return &ci.Report{
		Suite: "check",
		Cases: []ci.Case{
			{Name: "clean"},
			{Name: "warned", Findings: []ci.Finding{finding("soft", contracts.SeverityWarning, "a.md", "mind this")}},
			{Name: markup, Findings: []ci.Finding{
				finding("soft", contracts.SeverityNote, "b.md", "and this"),
				finding("hard", contracts.SeverityError, "b.md", markup+"\nfix: mend it"),
			}},
		},
		Problems: []error{errors.New("c.json: torn")},
	}
}

// standard compiles the SARIF schema that the module go-sarif ships in a string literal.
// That module's own validator sees only what is left of a log after decoding.
func standard(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	must(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	must(t, err)
	schema, err := jsonschema.CompileString("sarif.json", strings.Split(string(source), "`")[1])
	must(t, err)
	return schema
}

// validRun holds a report's SARIF to the schema of the standard, and returns its run.
func validRun(t *testing.T, schema *jsonschema.Schema, report *ci.Report) *sarif.Run {
	t.Helper()
	data, err := report.SARIF(ci.FindRepository("."))
	must(t, err)
	var value any
	must(t, json.Unmarshal(data, &value))
	must(t, schema.Validate(value))
	var log sarif.Report
	must(t, json.Unmarshal(data, &log))
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	schema := standard(t)
	t.Chdir(t.TempDir())
	run := validRun(t, schema, sample())
	var got []string
	for _, r := range run.Results {
		got = append(got, strings.Join([]string{*r.RuleID, *run.Tool.Driver.Rules[r.RuleIndex].ID, r.Level, *r.Message.Text}, "|"))
	}
	want := []string{
		"soft|soft|warning|mind this",
		"soft|soft|note|and this",
		"hard|hard|error|\x1b\\[31m\x00 \\]\\]> </failure> &amp; \"{{0}}\" \\[here\\](1) \uFFFD\nfix: mend it",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("results (-want +got):\n%s", diff)
	}
	if call := run.Invocations[0]; *call.ExecutionSuccessful || *call.ToolExecutionNotifications[0].Message.Text != "c.json: torn" {
		t.Errorf("the problem is not reported: %+v", call)
	}
	// To SARIF, a run without a list of results is one that did not take place.
	if run := validRun(t, schema, &ci.Report{}); run.Results == nil {
		t.Error("an empty report has no list of results")
	}
}

func TestSARIFLocations(t *testing.T) {
	schema := standard(t)
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root := filepath.Join(top, "repo")
	for _, dir := range []string{".git", "skills/real"} {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o777))
	}
	must(t, os.WriteFile(filepath.Join(root, "skills/real/SKILL.md"), nil, 0o666))
	if err := os.Symlink("real", filepath.Join(root, "skills/link")); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
	t.Chdir(filepath.Join(root, "skills"))

	outside := filepath.Join(top, "other.md")
	for file, want := range map[string]string{
		"real/SKILL.md":                "skills/real/SKILL.md",
		"link/SKILL.md":                "skills/real/SKILL.md",
		"a b/#1%é.md":                  "skills/a%20b/%231%25%C3%A9.md",
		"../a:b.md":                    "./a:b.md",
		filepath.Join(root, "lone.md"): "lone.md",
		outside:                        (&url.URL{Scheme: "file", Path: outside}).String(),
	} {
		report := &ci.Report{Cases: []ci.Case{{Findings: []ci.Finding{finding("r", contracts.SeverityError, file, "m")}}}}
		at := validRun(t, schema, report).Results[0].Locations[0].PhysicalLocation.ArtifactLocation
		if *at.URI != want || (at.URIBaseID == nil) != (file == outside) {
			t.Errorf("%s is at %s from %v, want %s", file, *at.URI, at.URIBaseID, want)
		}
	}
}

func TestJUnit(t *testing.T) {
	t.Chdir(t.TempDir())
	data, err := sample().JUnit(ci.FindRepository("."))
	must(t, err)
	type test struct {
		Name    string `xml:"name,attr"`
		Failure string `xml:"failure"`
		Error   string `xml:"error"`
		Output  string `xml:"system-out"`
	}
	type suites struct {
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
		Cases    []test `xml:"testsuite>testcase"`
	}
	var got suites
	must(t, xml.Unmarshal(data, &got))

	text := strings.NewReplacer("\x1b", "\uFFFD", "\x00", "\uFFFD", "\xff", "\uFFFD").Replace(markup)
	want := suites{Tests: 4, Failures: 1, Errors: 1, Cases: []test{
		{Name: "clean"},
		{Name: "warned", Output: "a.md:3  warning soft: mind this\n"},
		{Name: text, Failure: "b.md:3  note soft: and this\nb.md:3  error hard: " + text + "\n    fix: mend it\n"},
		{Name: "unreadable input 1", Error: "c.json: torn"},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
