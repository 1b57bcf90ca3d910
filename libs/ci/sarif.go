package ci

import (
	"net/url"
	"path"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

const (
	sarifVersion = "2.1.0"
	sarifSchema  = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// sourceRoot is the name by which consumers know the root of the repository.
	sourceRoot = "%SRCROOT%"
)

// The part of SARIF that a report needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name  string      `json:"name"`
		Rules []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string       `json:"id"`
		ShortDescription sarifMessage `json:"shortDescription"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   contracts.Severity `json:"level"`
		Message sarifMessage       `json:"message"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex int    `json:"ruleIndex"`
		// The severities are spelled as SARIF's levels are.
		Level     contracts.Severity `json:"level"`
		Message   sarifMessage       `json:"message"`
		Locations []sarifLocation    `json:"locations"`
	}
	sarifLocation struct {
		Physical sarifPhysicalLocation `json:"physicalLocation"`
	}
	sarifPhysicalLocation struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitzero"`
	}
	sarifRegion struct {
		StartLine int `json:"startLine"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
)

// SARIF returns the report as a log with a result for each finding, and a notification for each problem.
func (r *Report) SARIF(repo Repository) ([]byte, error) {
	invocation := sarifInvocation{ExecutionSuccessful: len(r.Problems) == 0}
	for _, err := range r.Problems {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{contracts.SeverityError, literal(err.Error())})
	}
	driver := sarifDriver{Name: toolName}
	var results []sarifResult
	indexes := map[string]int{}
	for _, c := range r.Cases {
		for _, f := range c.Findings {
			if _, ok := indexes[f.Rule]; !ok {
				indexes[f.Rule] = len(driver.Rules)
				driver.Rules = append(driver.Rules, sarifRule{f.Rule, literal(f.Title)})
			}
			results = append(results, sarifResult{
				RuleID: f.Rule, RuleIndex: indexes[f.Rule], Level: f.Severity, Message: literal(f.Message),
				Locations: []sarifLocation{{sarifPhysicalLocation{artifact(repo, f.File), sarifRegion{f.Line}}}},
			})
		}
	}
	run := sarifRun{sarifTool{driver}, []sarifInvocation{invocation}, results}
	return contracts.MarshalIndent(sarifLog{sarifSchema, sarifVersion, []sarifRun{run}})
}

func artifact(repo Repository, file string) sarifArtifact {
	name, inside := repo.path(file)
	if inside {
		return sarifArtifact{URI: (&url.URL{Path: name}).String(), Base: sourceRoot}
	}
	// The slash goes before a drive letter.
	return sarifArtifact{URI: (&url.URL{Scheme: "file", Path: path.Join("/", name)}).String()}
}

// literal escapes what SARIF would take for a placeholder or a link (sections 3.11.5 and 3.11.6).
func literal(text string) sarifMessage {
	escapes := []string{"{", "{{", "}", "}}"}
	if strings.Contains(text, "](") {
		escapes = append(escapes, `\`, `\\`, "[", `\[`, "]", `\]`)
	}
	return sarifMessage{strings.NewReplacer(escapes...).Replace(text)}
}
