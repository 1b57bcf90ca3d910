package trace

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

// A label is an id, which may have been recorded as a string or a number.
type label string

// UnmarshalJSON implements [json.Unmarshaler].
func (l *label) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '"':
		*l = label(unquote(data))
	case '0':
		*l = label(data)
	case 'n':
		*l = ""
	default:
		return errors.New("must be a string or a number")
	}
	return nil
}

// A reward is a run's score. The zero value is that of a run that was not scored.
type reward struct{ scored, full bool }

// UnmarshalJSON implements [json.Unmarshaler]. It takes a number or a boolean, quoted or not.
func (r *reward) UnmarshalJSON(data []byte) error {
	switch text := strings.ToLower(strings.Trim(string(data), `" `)); text {
	case "null", "":
		*r = reward{}
	case "true", "false":
		*r = reward{scored: true, full: text == "true"}
	default:
		score, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(score) {
			return errors.New("must be a number, true, false or null")
		}
		*r = reward{scored: true, full: score >= 1}
	}
	return nil
}

func (r reward) outcome() contracts.Outcome {
	switch {
	case !r.scored:
		return contracts.OutcomeUnknown
	case r.full:
		return contracts.OutcomeSuccess
	default:
		return contracts.OutcomeFailure
	}
}

// A count is a number of tokens. Data frames write 12 as 12.0, and some exports as "12".
type count int64

// UnmarshalJSON implements [json.Unmarshaler].
func (c *count) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == 'n' {
		return nil
	}
	n, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > 1<<53 {
		return errors.New("must be a whole number")
	}
	*c = count(n)
	return nil
}

// A tokenCount is the usage of a reply or a run, as OpenAI or Anthropic spells it.
type tokenCount struct {
	Prompt     count `json:"prompt_tokens"` // includes the cache
	Completion count `json:"completion_tokens"`

	Input      count `json:"input_tokens"` // excludes the cache
	CacheWrite count `json:"cache_creation_input_tokens"`
	CacheRead  count `json:"cache_read_input_tokens"`
	Output     count `json:"output_tokens"`
}

// tokenCountOf is quicker than unmarshalling, for the lines of a transcript.
func tokenCountOf(v value) tokenCount {
	return tokenCount{
		Prompt: v.count("prompt_tokens"), Completion: v.count("completion_tokens"), Input: v.count("input_tokens"),
		CacheWrite: v.count("cache_creation_input_tokens"), CacheRead: v.count("cache_read_input_tokens"), Output: v.count("output_tokens"),
	}
}

// usage takes the larger spelling and not their sum, because proxies fill in both.
func (t tokenCount) usage() contracts.Usage {
	return contracts.Usage{
		InputTokens:  int64(max(t.Prompt, t.Input+t.CacheWrite+t.CacheRead)),
		OutputTokens: int64(max(t.Completion, t.Output)),
	}
}
