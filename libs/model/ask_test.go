package model_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/model"
)

func TestAskRepairs(t *testing.T) {
	m, s := serveOpenAI(t, says(`{"ok":"yes","b":1,"a":1}`), says(`{"why":"","ok":true}`), says(passed))
	r := question()
	value, usage, err := model.Ask(t.Context(), m, r, func(value jsontext.Value) error {
		if string(value) != passed {
			return errors.New("give a reason")
		}
		return nil
	})
	equal(t, "error", err, nil)
	equal(t, "value", string(value), passed)
	equal(t, "usage", usage, tokens(30, 6))
	equal(t, "the caller's messages", len(r.Messages), 1)
	contains(t, s.sent(2, "messages.3.content").Str, `at /ok: type: yes has type "string", want "boolean"`)
	contains(t, s.sent(2, "messages.5.content").Str, "give a reason")
}

func TestAskCountsUsageWhenItFails(t *testing.T) {
	m, _ := serveOpenAI(t, says("Yes."))
	_, usage, err := model.Ask(t.Context(), m, question(), nil)
	ofKind(t, err, model.Malformed)
	equal(t, "usage of three tries", usage, tokens(30, 6))

	m, _ = serveOpenAI(t, says("Yes."), fails(503, "down"))
	_, usage, err = model.Ask(t.Context(), m, question(), nil)
	ofKind(t, err, model.Outage)
	equal(t, "usage before the outage", usage, tokens(10, 2))
}

func TestAskFindsTheObject(t *testing.T) {
	const draft = `{"why":"draft","ok":false}`
	for text, found := range map[string]bool{
		"Here:\n```json\n{ \"why\": \"green\",\n \"ok\": true }\n```\nDone.": true,
		"Use {braces}, so: " + passed + " {end}":                             true,
		draft + " No, wait: " + passed:                                       true,
		draft + ` No, wait: {"why":"gre`:                                     false,
		`{"all":[` + draft:                                                   false,
		`{"why":"green","ok":true,"ok":false}`:                               false,
	} {
		m, _ := serveOpenAI(t, says(text))
		value, _, _ := model.Ask(t.Context(), m, question(), nil)
		if found != (value != nil) || found && string(value) != passed {
			t.Errorf("%s gave %s", text, value)
		}
	}
}

func TestASchemaCannotReadFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(path, []byte(verdict), 0o600); err != nil {
		t.Fatal(err)
	}
	m, s := serveOpenAI(t, says(passed))
	_, _, err := model.Ask(t.Context(), m, &model.Request{Schema: jsontext.Value(`{"$ref":"file://` + path + `"}`)}, nil)
	ofKind(t, err, model.Refused)
	equal(t, "requests", len(s.bodies), 0)
}
