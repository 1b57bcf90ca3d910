package ci

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// The part of JUnit XML that a report needs. Text is never CDATA, since only
// elsewhere does the encoder replace the characters that XML cannot hold.
type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	junitCase struct {
		Name    string      `xml:"name,attr"`
		Class   string      `xml:"classname,attr"`
		File    string      `xml:"file,attr,omitempty"`
		Line    int         `xml:"line,attr,omitempty"`
		Failure *junitFault `xml:"failure"`
		Error   *junitFault `xml:"error"`
		Output  string      `xml:"system-out,omitempty"`
	}
	junitFault struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// JUnit returns the report as a suite with a test for each case, and one in error for each problem.
func (r *Report) JUnit(repo Repository) ([]byte, error) {
	suite := junitSuite{Name: toolName + " " + r.Suite}
	for _, c := range r.Cases {
		test := junitCase{Name: c.Name, Class: suite.Name}
		if f := c.firstError(); f != nil {
			suite.Failures++
			headline, _, _ := strings.Cut(f.Message, "\n")
			test.Failure = &junitFault{Message: headline, Type: f.Rule, Text: listing(repo, c.Findings)}
			test.File, _ = repo.path(f.File)
			test.Line = f.Line
		} else {
			test.Output = listing(repo, c.Findings)
		}
		suite.Cases = append(suite.Cases, test)
	}
	for i, err := range r.Problems {
		suite.Cases = append(suite.Cases, junitCase{
			Name: fmt.Sprintf("unreadable input %d", i+1), Class: suite.Name,
			Error: &junitFault{Message: err.Error(), Text: err.Error()},
		})
	}
	suite.Tests, suite.Errors = len(suite.Cases), len(r.Problems)
	body, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}

func listing(repo Repository, findings []Finding) string {
	var text strings.Builder
	for _, f := range findings {
		file, _ := repo.path(f.File)
		fmt.Fprintf(&text, "%s:%d  %s %s: %s\n", file, f.Line, f.Severity, f.Rule, strings.ReplaceAll(f.Message, "\n", "\n    "))
	}
	return text.String()
}
