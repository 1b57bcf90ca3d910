package model_test

import (
	"testing"

	"github.com/skillwright/skillwright/libs/model"
)

func TestATemperatureReachesEveryKindOfRequest(t *testing.T) {
	m, s := serve(t, "anthropic/m", stops("end_turn", `{"type":"text","text":"Hi"}`))
	complete(t, model.Sampling(m, 0.5), errand())
	equal(t, "Anthropic's", s.sent(0, "temperature").Raw, "0.5")

	m, s = serveOpenAI(t, says("Hi"))
	complete(t, model.Sampling(m, 0.5), errand())
	equal(t, "with tools", s.sent(0, "temperature").Raw, "0.5")

	m, s = serveOpenAI(t, says("Let me look."), says(`{"call":{"name":"get_order","arguments":{}}}`))
	s.props = response{status: 200, body: `{"chat_template_caps":{"supports_tools":false}}`}
	complete(t, model.Sampling(m, 0.5), errand())
	equal(t, "with emulated tools", s.sent(0, "temperature").Raw, "0.5")
	equal(t, "in a repair", s.sent(1, "temperature").Raw, "0.5")
}
