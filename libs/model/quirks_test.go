package model_test

// Each test is one way in which an OpenAI-compatible server has been seen to behave.

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/model"
)

func TestQuirkSchemaSilentlyIgnored(t *testing.T) {
	m, s := serveOpenAI(t, says("Yes, it passed."), says("```json\n"+passed+"\n```"))
	equal(t, "value", ask(t, m, question()), passed)
	contains(t, s.sent(0, "messages.0.content").Str, verdict)
}

func TestQuirkPatternBreaksTheGrammar(t *testing.T) {
	m, s := serveOpenAI(t, fails(400, "Failed to parse grammar"), says(`{"pattern":"x"}`), says(`{"pattern":"7"}`))
	r := question()
	r.Schema = jsontext.Value(`{"type":"object","properties":{"pattern":{"type":"string","pattern":"^\\d$"}}}`)
	equal(t, "value", ask(t, m, r), `{"pattern":"7"}`)
	equal(t, "second schema", s.sent(1, "response_format.json_schema.schema.properties").Raw, `{"pattern":{"type":"string"}}`)
	contains(t, s.sent(2, "response_format").Raw, `\\d`) // One bad schema does not weaken later ones.
}

func TestQuirkReferenceUnsupported(t *testing.T) {
	m, s := serveOpenAI(t, fails(500, "JSON schema conversion failed: Unsupported ref"), says(`{"n":1}`))
	r := question()
	r.Schema = jsontext.Value(`{"type":"object","properties":{"n":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":"integer"}}}`)
	equal(t, "value", ask(t, m, r), `{"n":1}`)
	equal(t, "second schema", s.sent(1, "response_format.json_schema.schema").Raw, `{"type":"object","properties":{"n":{}},"required":[]}`)
}

func TestQuirkNoSchemaSupported(t *testing.T) {
	refusal := fails(400, "This response_format type is unavailable")
	m, s := serveOpenAI(t, refusal, refusal, says(passed))
	equal(t, "value", ask(t, m, question()), passed)
	equal(t, "format sent", s.sent(2, "response_format").Exists(), false)
}

func TestQuirkGrammarAnswersInsideTheReasoning(t *testing.T) {
	m, _ := serveOpenAI(t, message(`"content":"","reasoning_content":`+strconv.Quote(passed)))
	equal(t, "value", ask(t, m, question()), passed)
}

func TestQuirkGrammarStopsToolCalls(t *testing.T) {
	m, s := serveOpenAI(t, calls(`"{}"`))
	r := errand()
	r.Schema = jsontext.Value(verdict)
	complete(t, m, r)
	equal(t, "format sent", s.sent(0, "response_format").Exists(), false)
	contains(t, s.sent(0, "messages.0.content").Str, verdict)
}

func TestQuirkRequiredMustBePresent(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	r := errand()
	r.Tools = []model.Tool{{Name: "a"}, {Name: "b", Schema: jsontext.Value(`{"type":"object","properties":{"o":{"type":"object"}}}`)}}
	complete(t, m, r)
	equal(t, "parameters", s.sent(0, "tools.#.function.parameters").Raw,
		`[{"type":"object","properties":{},"additionalProperties":false,"required":[]},`+
			`{"type":"object","properties":{"o":{"type":"object","required":[]}},"required":[]}]`)
}

func TestQuirkOllamaLacksOptions(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	complete(t, m, errand())
	equal(t, "options sent", s.sent(0, "[tool_choice,n,logit_bias,logprobs]").Raw, "[]")
}

func TestQuirkToolsNotEnabled(t *testing.T) {
	m, s := serveOpenAI(t,
		response{status: 400, body: `{"object":"error","message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"}`},
		says(`{"call":{"name":"get_order","arguments":{"id":"W1"}}}`),
		says(`{"call":{"name":"answer","arguments":{"text":"In Lisbon."}}}`))
	equal(t, "arguments", string(complete(t, m, errand()).Calls[0].Args), `{"id":"W1"}`)
	equal(t, "answer", complete(t, m, afterCall(`{"id":"W1"}`)).Text, "In Lisbon.")
	equal(t, "tools sent again", s.sent(2, "tools").Exists(), false)
	equal(t, "roles", s.sent(2, "messages.#.role").Raw, `["system","user","assistant","user"]`)
}

func TestQuirkToolsSilentlyDropped(t *testing.T) {
	m, s := serveOpenAI(t, fails(503, "Loading model"), says("Let me look."), says(`{"call":{"name":"get_order","arguments":{}}}`))
	s.props = fails(503, "Loading model")
	failure(t, m, errand(), model.Outage)
	s.props = response{status: 200, body: `{"chat_template_caps":{"supports_tools":false}}`}
	equal(t, "usage with a repair", complete(t, m, errand()).Usage, tokens(20, 4))
	equal(t, "tool", complete(t, m, errand()).Calls[0].Name, lookUp.Name)
	equal(t, "probes", strings.Join(s.probes, " "), "/props?model=m /props?model=m")
}

func TestQuirkArgumentsMustBeSentAsAString(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	complete(t, m, afterCall(`{"id": "W1"}`))
	equal(t, "arguments", s.sent(0, "messages.2.tool_calls.0.function.arguments").Str, `{"id":"W1"}`)
}

func TestQuirkArgumentsAsAnObject(t *testing.T) {
	m, _ := serveOpenAI(t, calls(`{"id": "W1"}`))
	equal(t, "arguments", string(complete(t, m, errand()).Calls[0].Args), `{"id":"W1"}`)
}

func TestQuirkArgumentsEmpty(t *testing.T) {
	m, _ := serveOpenAI(t, calls(`""`))
	equal(t, "arguments", string(complete(t, m, errand()).Calls[0].Args), `{}`)
}

func TestQuirkArgumentsALoneBrace(t *testing.T) {
	m, _ := serveOpenAI(t, calls(`"{"`))
	r := errand()
	failure(t, m, r, model.Malformed) // The tool has parameters, so these may have been lost.
	r.Tools = []model.Tool{{Name: lookUp.Name}}
	equal(t, "arguments", string(complete(t, m, r).Calls[0].Args), `{}`)
}

func TestQuirkArgumentsCutOff(t *testing.T) {
	m, _ := serveOpenAI(t, calls(`"{\"id\":\"W"`))
	equal(t, "usage", failure(t, m, errand(), model.Malformed).Usage, tokens(10, 2))
}

func TestQuirkCallIDsRepeat(t *testing.T) {
	m, _ := serveOpenAI(t, message(`"tool_calls":[{"id":"a","function":{"name":"x"}},{"function":{"name":"x"}},{"id":"b","function":{"name":"x"}}]`))
	got := complete(t, m, afterCall("{}")).Calls
	equal(t, "ids", [3]string{got[0].ID, got[1].ID, got[2].ID}, [3]string{"call00002", "call00003", "b"})
}

func TestQuirkHistoryIsParsedAgain(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	complete(t, m, afterCall(`{"id":"W`))
	equal(t, "arguments", s.sent(0, "messages.2.tool_calls.0.function.arguments").Str, `{}`)
}

func TestQuirkBadHistoryIsA500(t *testing.T) {
	m, s := serveOpenAI(t, fails(500, "Failed to parse tool call arguments as JSON: parse error"))
	failure(t, model.Retrying(m), errand(), model.Refused)
	equal(t, "requests", len(s.bodies), 1)
}

func TestQuirkReasoningHasTwoNames(t *testing.T) {
	for _, name := range []string{"reasoning", "reasoning_content"} {
		m, _ := serveOpenAI(t, message(`"content":"Hi","`+name+`":"Hmm."`), message(`"`+name+`":"{}"`))
		equal(t, "text beside "+name, complete(t, m, greeting()).Text, "Hi")
		equal(t, "object in "+name, complete(t, m, question()).Text, "{}")
	}
}

func TestQuirkReasoningInTheContent(t *testing.T) {
	m, _ := serveOpenAI(t, says("<think>\nHmm.\n</think>\n\nHi"), says("<think>Hmm, and then"))
	equal(t, "text", complete(t, m, greeting()).Text, "Hi")
	failure(t, m, greeting(), model.Malformed)
}

func TestQuirkReasoningInBothPlaces(t *testing.T) {
	m, _ := serveOpenAI(t, message(`"content":"<think>Hmm.</think>Hi","reasoning_content":"Hmm."`))
	equal(t, "text", complete(t, m, greeting()).Text, "Hi")
}

func TestQuirkOnlyTheClosingTag(t *testing.T) {
	m, _ := serveOpenAI(t, says("Hmm.\n</think>\n\nHi"))
	equal(t, "text", complete(t, m, greeting()).Text, "Hi")
}

func TestQuirkAnswerQuotesTheTags(t *testing.T) {
	for _, text := range []string{
		"Reasoning ends at </think> in Qwen.",
		"It writes <think>, reasons, and then\n</think>\nfollows.",
		"Like this:\n```\n</think>\n```",
		`{"tag":"</think>{"}`,
	} {
		m, _ := serveOpenAI(t, says(text))
		equal(t, "text", complete(t, m, greeting()).Text, text)
	}
}

func TestQuirkEmptyContentBesideReasoning(t *testing.T) {
	m, _ := serveOpenAI(t, response{body: `{"choices":[{"finish_reason":"stop","message":{"content":"","reasoning_content":"So, yes."}}],
		"usage":{"prompt_tokens":0,"completion_tokens":0}}`})
	failure(t, m, greeting(), model.Malformed)
}

func TestQuirkThinksByDefault(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	complete(t, m, greeting())
	equal(t, "options", s.sent(0, "chat_template_kwargs").Raw, `{"enable_thinking":false}`)
}

func TestQuirkParametersRejected(t *testing.T) {
	m, s := serveOpenAI(t,
		fails(400, "Unknown parameter: 'chat_template_kwargs'."),
		fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
		fails(400, "Unsupported value: 'temperature' does not support 0 with this model."),
		says("Hi"))
	complete(t, m, greeting())
	complete(t, m, greeting())
	equal(t, "requests", len(s.bodies), 5)
	equal(t, "last request", s.sent(4, "@keys").Raw, `["model","max_completion_tokens","messages"]`)
}

func TestQuirkLongPromptSilentlyCut(t *testing.T) {
	m, _ := serveOpenAI(t, response{body: `{"choices":[{"message":{"content":"Hi"}}],"usage":{"prompt_tokens":4096}}`})
	complete(t, m, &model.Request{Messages: user(strings.Repeat("word    ", 4000))})
	long := &model.Request{Messages: user(strings.Repeat("word ", 5000))}
	contains(t, failure(t, m, long, model.Overflow).Message, "OLLAMA_CONTEXT_LENGTH")
}

func TestQuirkLongPromptLosesTheQuery(t *testing.T) {
	m, _ := serveOpenAI(t, fails(500, "no user query found in messages"))
	failure(t, m, greeting(), model.Overflow)
}

func TestQuirkStreamsOmitUsage(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	equal(t, "usage", complete(t, m, greeting()).Usage, tokens(10, 2))
	equal(t, "streamed", s.sent(0, "stream").Bool(), false)
}

func TestQuirkFullQueue(t *testing.T) {
	m, _ := serveOpenAI(t, response{status: 503, body: `{"error":"server busy, please try again"}`})
	equal(t, "message", failure(t, m, greeting(), model.Outage).Message, "server busy, please try again")
}

func TestQuirkEmptyBalanceIsA429(t *testing.T) {
	m, _ := serveOpenAI(t, response{status: 429, body: `{"error":{"message":"Check your plan.","code":"insufficient_quota"}}`})
	failure(t, m, greeting(), model.Refused)
}

func TestQuirkRetryableStatuses(t *testing.T) {
	for status, kind := range map[int]model.ErrorKind{
		400: model.Refused, 401: model.Refused, 404: model.Refused, 408: model.Outage, 409: model.Outage,
		413: model.Overflow, 429: model.RateLimited, 500: model.Outage, 529: model.Outage,
	} {
		m, _ := serveOpenAI(t, response{status: status})
		equal(t, "status", failure(t, m, greeting(), kind).Status, status)
	}
}

func TestQuirkShouldRetryHeader(t *testing.T) {
	m, _ := serveOpenAI(t,
		response{status: 500, header: map[string]string{"x-should-retry": "false"}},
		response{status: 400, header: map[string]string{"x-should-retry": "true"}})
	failure(t, m, greeting(), model.Refused)
	failure(t, m, greeting(), model.Outage)
}

func waitFor(t *testing.T, header map[string]string) time.Duration {
	t.Helper()
	m, _ := serveOpenAI(t, response{status: 429, header: header})
	return failure(t, m, greeting(), model.RateLimited).RetryAfter
}

func TestQuirkRetryAfterForms(t *testing.T) {
	equal(t, "milliseconds", waitFor(t, map[string]string{"Retry-After-Ms": "250", "Retry-After": "1"}), 250*time.Millisecond)
	equal(t, "fraction", waitFor(t, map[string]string{"Retry-After": "1.5"}), 1500*time.Millisecond)
	equal(t, "nonsense", waitFor(t, map[string]string{"Retry-After": "soon"}), 0)
	date := time.Now().Add(48 * time.Hour).UTC().Format(http.TimeFormat)
	equal(t, "date", waitFor(t, map[string]string{"Retry-After": date}).Round(time.Hour), 48*time.Hour)
}

func TestQuirkResetHeadersAreDurations(t *testing.T) {
	equal(t, "wait", waitFor(t, map[string]string{
		"x-ratelimit-remaining-tokens": "0", "x-ratelimit-reset-tokens": "6m0s",
		"x-ratelimit-remaining-requests": "9", "x-ratelimit-reset-requests": "1h",
	}), 6*time.Minute)
}

func TestQuirkMaxTokensCountsAgainstTheLimit(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	complete(t, m, greeting())
	complete(t, m, &model.Request{Messages: user("Hello"), MaxTokens: 20})
	equal(t, "default", s.sent(0, "max_tokens").Int(), 4096)
	equal(t, "given", s.sent(1, "max_tokens").Int(), 20)
}
