package trace

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A content is what a message says or a tool returned: null, a string, or a list of parts.
// Any other JSON, which some tools return as it is, counts as text.
type content []part

// A part is a piece of content, as OpenAI and Anthropic spell it.
type part struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
	// A tool_use has these.
	ID    string         `json:"id"`
	Name  string         `json:"name"`
	Input jsontext.Value `json:"input"`
	// A tool_result has these.
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
	IsError   *bool   `json:"is_error"`
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '"' {
		token, err := d.ReadToken()
		*c = content{{Type: "text", Text: token.String()}}
		return err
	}
	value, err := d.ReadValue()
	if *c = nil; err != nil || value.Kind() == 'n' {
		return err
	}
	var parts []part
	if json.Unmarshal(value, &parts, lenient) == nil && slices.ContainsFunc(parts, part.known) {
		*c = parts
		return nil
	}
	text, err := compact(value)
	*c = content{{Type: "json", Text: string(text)}}
	return err
}

// known tells a part from an element of a tool's own list, which may have a "type" as well.
func (p part) known() bool {
	switch p.Type {
	case "input_text", "output_text", "refusal", "thinking", "redacted_thinking", "reasoning",
		"tool_use", "tool_result", "server_tool_use", "web_search_tool_result":
		return true
	}
	return (p.Type == "text" || p.isMedia()) && p.Name == "" && p.ID == ""
}

func (p part) isMedia() bool {
	switch p.Type {
	case "image", "image_url", "input_image", "input_audio", "input_file", "document":
		return true
	}
	return false
}

// said returns the part's text. A picture or the like is only named, and a model's thoughts are left out.
func (p part) said() string {
	switch {
	case p.isMedia():
		return "[" + p.Type + "]"
	case p.Type == "refusal":
		return p.Refusal
	case p.Type == "reasoning":
		return ""
	}
	return p.Text
}

// text returns what the parts say, a line apart.
func (c content) text() string {
	if len(c) == 1 {
		return c[0].said()
	}
	var texts []string
	for _, p := range c {
		if text := p.said(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// message is text for what a person or a model said, where an empty list says nothing.
func (c content) message() string {
	if len(c) == 1 && c[0].Type == "json" && c[0].Text == "[]" {
		return ""
	}
	return c.text()
}

// calls returns the calls among the parts.
func (c content) calls() []call {
	var calls []call
	for _, p := range c {
		if p.Type == "tool_use" {
			calls = append(calls, call{id: p.ID, name: p.Name, args: p.Input})
		}
	}
	return calls
}

// answers returns the results among the parts.
func (c content) answers() []answer {
	var answers []answer
	for _, p := range c {
		if p.Type == "tool_result" {
			answers = append(answers, answer{id: p.ToolUseID, text: p.Content.text(), failed: p.IsError})
		}
	}
	return answers
}
