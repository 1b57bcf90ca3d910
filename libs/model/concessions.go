package model

import "net/http"

// concessions is a set of things that we do without, because a server objected. Servers cannot be told apart by their
// URL, but they name what they object to.
type concessions uint32

const (
	noTemperature     concessions = 1 << iota // reasoning models allow only their default
	noTemplateOptions                         // chat_template_kwargs is known to llama.cpp and vLLM only
	completionTokens                          // OpenAI has renamed max_tokens
	emulatedTools                             // the server or the model cannot call tools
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
		{noTemplateOptions, []string{"chat_template_kwargs"}},
		{completionTokens, []string{"max_completion_tokens"}},
		{noTemperature, []string{"temperature"}},
		{emulatedTools, []string{"enable-auto-tool-choice", "tool-call-parser", "does not support tools", "--jinja"}},
		{plainSchema, schemaWords},
		{noSchema, schemaWords},
	} {
		if failure.Kind != Overflow && !c.has(cure.concession) && mentions(failure.Message, cure.objections...) {
			return c | cure.concession
		}
	}
	return c
}

func (c concessions) has(one concessions) bool { return c&one != 0 }
