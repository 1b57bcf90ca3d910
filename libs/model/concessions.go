package model

import (
	"errors"
	"net/http"
	"sync/atomic"
)

// concessions is a set of things that we do without, because a server objected. Servers cannot be told apart by their
// URL, but they name what they object to.
type concessions uint32

const (
	noTemperature     concessions = 1 << iota // reasoning models allow only their default
	noTemplateOptions                         // chat_template_kwargs is known to llama.cpp and vLLM only
	completionTokens                          // OpenAI has renamed max_tokens
	emulatedTools                             // the server or the model cannot call tools
	noToolChoice                              // models that always think cannot be made to call a tool
	plainSchema                               // no grammar could be made from this schema
	noSchema                                  // nor from its plain form
)

// after returns c with the next concession that might cure failure, or c alone if there is none.
func (c concessions) after(failure *Error) concessions {
	switch failure.Status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError:
	default:
		return c
	}
	schemaWords := []string{"schema", "grammar", "response_format", "$ref"}
	for _, cure := range []struct {
		concession concessions
		objections []string
	}{
		// These come first, since an error about a schema may quote a property of any name.
		{plainSchema, schemaWords},
		{noSchema, schemaWords},
		{noTemplateOptions, []string{"chat_template_kwargs"}},
		{completionTokens, []string{"max_completion_tokens"}},
		{noTemperature, []string{"temperature"}},
		{emulatedTools, []string{"enable-auto-tool-choice", "tool-call-parser", "does not support tools", "--jinja"}},
		{noToolChoice, []string{"tool_choice"}},
	} {
		if failure.Kind != Overflow && !c.has(cure.concession) && mentions(failure.Message, cure.objections...) {
			return c | cure.concession
		}
	}
	return c
}

func (c concessions) has(one concessions) bool { return c&one != 0 }

// terms are the concessions that a server is known to need for every request.
type terms struct{ made atomic.Uint32 }

func (t *terms) concede(c concessions) { t.made.Or(uint32(c)) }

// negotiate calls try, and again with one more concession for as long as the server objects to something that we can
// do without. What worked is remembered, unless the fault lay in one schema.
func (t *terms) negotiate(try func(concessions) (*Reply, error)) (*Reply, error) {
	made := concessions(t.made.Load())
	for {
		reply, err := try(made)
		if err == nil {
			t.concede(made &^ (plainSchema | noSchema))
			return reply, nil
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok || made.after(failure) == made {
			return nil, err
		}
		made = made.after(failure)
	}
}
