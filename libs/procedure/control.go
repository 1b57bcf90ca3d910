package procedure

import "strings"

// A jump leads from a step to the one that the author gave some number.
type jump struct {
	to        int
	when      string
	onFailure bool
}

// readControl reads what a sentence of some clause says about stopping, looping and what may be skipped.
func (r *stepReader) readControl(s sentence, clause string) {
	failing, conditioned := onFailure.in(s.text), isConditional(s.text)
	if match := goingTo.find(s.text); match != nil && r.back.when == "" {
		r.back = jump{number(match[1]), s.raw, failing}
	}
	if match := skipping.find(s.text); match != nil && conditioned {
		r.skip = jump{to: number(match[1]), when: s.raw}
	}
	if last := len(r.Actions) - 1; last >= 0 && waiving.in(s.text) {
		r.Actions[last].Optional = true
	}
	limit := bound.find(s.text)
	if limit != nil && limit[2]+limit[3] != "" {
		r.Retries = number(limit[1] + limit[3])
	}
	switch {
	case conditioned && sometimes.in(s.text) && !prohibiting.in(s.text):
		r.When = s.raw
	case limit != nil || !stopping.in(s.text):
	case failing:
		r.StopsOnFailure = !fixing.in(clause)
	case conditioned && r.Exit == "":
		r.Exit, r.ExitsOtherwise = s.raw, ifNot.in(s.text)
	}
}

// readQuestion reads whether a sentence that always applies puts a question to the user.
func (r *stepReader) readQuestion(s sentence) {
	question, _, _ := strings.Cut(s.text, " before ")
	consent := seekingConsent.in(s.text)
	if r.needsConsent || !consent && (r.Asks || !asking.in(s.text)) || isNegative(question) {
		return
	}
	r.Asks, r.AsksBefore, r.needsConsent = true, len(r.Actions), consent
}
