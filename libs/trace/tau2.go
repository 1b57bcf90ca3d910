package trace

import (
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/contracts"
)

// tau2Format is the results of tau2-bench. The envelope's "tasks" and all of
// "reward_info" but the reward hold the expected actions, and stay unread.
var tau2Format = format{
	name:     "tau2-bench",
	envelope: "simulations",
	recognises: func(rec record) bool {
		return rec.has("messages") && !rec.has("reward") && (rec.has("reward_info") || rec.has("termination_reason"))
	},
	convert: convertTau2,
}

func convertTau2(rec record, names *namer) (*contracts.Trace, error) {
	var run struct {
		ID         label `json:"id"`
		Task       label `json:"task_id"`
		Trial      label `json:"trial"`
		RewardInfo struct {
			Reward reward `json:"reward"`
		} `json:"reward_info"`
		Messages []message `json:"messages"`
	}
	if err := rec.unmarshal(&run); err != nil {
		return nil, err
	}
	t, err := chatTrace(run.Messages, run.RewardInfo.Reward)
	if err != nil {
		return nil, err
	}
	t.ID = trialID(rec, names, run.ID, run.Task, run.Trial)
	for i := range t.Events {
		if e := &t.Events[i]; e.Kind == contracts.EventAssistant {
			e.Text = unwrapReply(e.Text)
		}
	}
	return t, nil
}

// unwrapReply returns the words of a reply such as {"message": "Hello"}. The benchmark's
// prompt asks for JSON, and some models oblige. An object that says more is kept whole.
func unwrapReply(text string) string {
	var wrapper map[string]string
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &wrapper, lenient) != nil || len(wrapper) != 1 {
		return text
	}
	for _, name := range [...]string{"message", "reply", "response"} {
		if words := wrapper[name]; words != "" {
			return words
		}
	}
	return text
}
