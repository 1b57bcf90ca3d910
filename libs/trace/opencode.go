package trace

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// openCodeFormat is what "opencode export" prints, or a session's parts on a line each with the role of their message in "_role".
var openCodeFormat = format{
	name: "OpenCode",
	recognises: func(rec record) bool {
		return rec.has("_role") && rec.has("type") || rec.has("info") && rec.get("messages").first().has("info")
	},
	open: func() transcript { return new(openCodeSessions) },
}

type openCodeMessage struct {
	Info struct {
		ID     string         `json:"id"`
		Role   string         `json:"role"`
		Tokens openCodeTokens `json:"tokens"`
	} `json:"info"`
	Parts []openCodePart `json:"parts"`
}

type openCodePart struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	Tool      string `json:"tool"`
	State     struct {
		Status   string         `json:"status"`
		Input    jsontext.Value `json:"input"`
		Output   content        `json:"output"`
		Error    content        `json:"error"`
		Metadata jsontext.Value `json:"metadata"`
	} `json:"state"`
	Tokens openCodeTokens `json:"tokens"`
}

type openCodeTokens struct {
	Total     count `json:"total"`
	Input     count `json:"input"` // excludes the cache
	Output    count `json:"output"`
	Reasoning count `json:"reasoning"`
	Cache     struct {
		Read  count `json:"read"`
		Write count `json:"write"`
	} `json:"cache"`
}

// usage goes by the total where there is one, since some versions count reasoning as output too.
func (t openCodeTokens) usage() contracts.Usage {
	input, output := t.Input+t.Cache.Read+t.Cache.Write, t.Output+t.Reasoning
	if t.Total == input+t.Output {
		output = t.Output
	}
	return contracts.Usage{InputTokens: int64(input), OutputTokens: int64(output)}
}

type openCodeSessions struct {
	series
	// summarising says that the user's last message asked for a compaction, so the reply is not addressed to them.
	summarising bool
}

func (s *openCodeSessions) add(rec record) error {
	if !rec.has("_role") {
		return s.addExport(rec)
	}
	var p openCodePart
	if err := rec.unmarshal(&p); err != nil {
		return err
	}
	s.addPart(rec.str("_role"), &p)
	return nil
}

func (s *openCodeSessions) addExport(rec record) error {
	var messages []openCodeMessage
	if err := rec.unmarshal(&messages, "messages"); err != nil {
		return err
	}
	d := s.begin(rec.str("info", "id"))
	d.delegated, s.summarising = rec.str("info", "parentID") != "", false
	// Messages that were undone stay in the session until its next prompt.
	undoneFrom := rec.str("info", "revert", "messageID")
	for _, m := range messages {
		if undoneFrom != "" && m.Info.ID == undoneFrom {
			break
		}
		unreported := m.Info.Tokens.usage()
		for i := range m.Parts {
			if s.addPart(m.Info.Role, &m.Parts[i]); m.Parts[i].Tokens != (openCodeTokens{}) {
				unreported = contracts.Usage{}
			}
		}
		d.spend(unreported)
	}
	return nil
}

func (s *openCodeSessions) addPart(role string, p *openCodePart) {
	switch d := s.current(); {
	case p.Type == "compaction":
		s.summarising = true
	case p.Type == "step-finish":
		d.spend(p.Tokens.usage())
		s.summarising = false
	case p.Type == "tool":
		p.addCall(d)
	case p.Type != "text" || p.Synthetic || p.Text == "":
	case role == "user":
		d.prompt(p.Text, "")
		s.summarising = false
	case !s.summarising:
		d.say(p.Text)
	}
}

func (p *openCodePart) addCall(d *draft) {
	id, state := d.nextID(), &p.State
	if !d.call(call{id: id, name: p.Tool, args: state.Input}) {
		return
	}
	switch state.Status {
	case "completed":
		// A command that fails is completed too. One that was killed has null for its status.
		exit := gjson.GetBytes(state.Metadata, "exit")
		d.answer(answer{id: id, text: state.Output.text(), failed: new(exit.Exists() && exit.Raw != "0")})
	case "error":
		d.answer(answer{id: id, text: state.Error.text(), failed: new(true)})
	}
}
