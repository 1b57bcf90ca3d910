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

// A tokenCount is the usage of a reply or a run, as OpenAI or Anthropic spells it.
type tokenCount struct {
	Prompt     int64 `json:"prompt_tokens"` // includes the cache
	Completion int64 `json:"completion_tokens"`

	Input      int64 `json:"input_tokens"` // excludes the cache
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

// usage takes the larger spelling and not their sum, because proxies fill in both.
func (t tokenCount) usage() contracts.Usage {
	return contracts.Usage{
		InputTokens:  max(t.Prompt, t.Input+t.CacheWrite+t.CacheRead),
		OutputTokens: max(t.Completion, t.Output),
	}
}

func sum(a, b contracts.Usage) contracts.Usage {
	return contracts.Usage{InputTokens: a.InputTokens + b.InputTokens, OutputTokens: a.OutputTokens + b.OutputTokens}
}
