package trace

import "strings"

// A content is what a message says or a tool returned: null, a string, or a list of parts.
// Any other JSON, which some tools return as it is, counts as text.
type content []part

// A part is a piece of content, as OpenAI and Anthropic spell it.
type part struct {
	kind, text string
	// call is set for a tool_use, and answer for a tool_result.
	call   *call
	answer *answer
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *content) UnmarshalJSON(data []byte) error {
	v, ok := new(outliner).outline(data)
	if !ok {
		return errNesting
	}
	*c = contentOf(v)
	return nil
}

func contentOf(v value) content {
	if kind := v.kind(); kind == '"' {
		return content{{kind: "text", text: v.str()}}
	} else if kind == 'n' || !v.exists() {
		return nil
	}
	var c content
	known := false
	for item := range v.items() {
		p := partOf(item)
		c, known = append(c, p), known || p.known(item)
	}
	if known {
		return c
	}
	text, _ := compact(v.raw()) // a value is valid
	return content{{kind: "json", text: string(text)}}
}

func partOf(v value) part {
	p := part{kind: v.str("type")}
	switch p.kind {
	case "tool_use":
		p.call = &call{id: v.str("id"), name: v.str("name"), args: v.get("input").raw().Clone()}
	case "tool_result":
		p.answer = &answer{id: v.str("tool_use_id"), text: contentOf(v.get("content")).text()}
		if flag := v.get("is_error").kind(); flag == 't' || flag == 'f' {
			p.answer.failed = new(flag == 't')
		}
	case "refusal":
		p.text = v.str("refusal")
	case "reasoning":
		// A model's thoughts are left out.
	default:
		if p.text = v.str("text"); p.isMedia() {
			p.text = "[" + p.kind + "]"
		}
	}
	return p
}

// known tells a part from an element of a tool's own list, which may have a "type" as well.
func (p part) known(v value) bool {
	switch p.kind {
	case "input_text", "output_text", "refusal", "thinking", "redacted_thinking", "reasoning",
		"tool_use", "tool_result", "server_tool_use", "web_search_tool_result":
		return true
	}
	return (p.kind == "text" || p.isMedia()) && v.str("name") == "" && v.str("id") == "" && v.count("id") == 0
}

// isMedia reports whether the part is a picture or the like, which is only named.
func (p part) isMedia() bool {
	switch p.kind {
	case "image", "image_url", "input_image", "input_audio", "input_file", "document":
		return true
	}
	return false
}

// text returns what the parts say, a line apart.
func (c content) text() string {
	if len(c) == 1 {
		return c[0].text
	}
	var texts []string
	for _, p := range c {
		if p.text != "" {
			texts = append(texts, p.text)
		}
	}
	return strings.Join(texts, "\n")
}

// message is text for what a person or a model said, where an empty list says nothing.
func (c content) message() string {
	if len(c) == 1 && c[0].kind == "json" && c[0].text == "[]" {
		return ""
	}
	return c.text()
}

// calls returns the calls among the parts.
func (c content) calls() []call {
	var calls []call
	for _, p := range c {
		if p.call != nil {
			calls = append(calls, *p.call)
		}
	}
	return calls
}

// answers returns the results among the parts.
func (c content) answers() []answer {
	var answers []answer
	for _, p := range c {
		if p.answer != nil {
			answers = append(answers, *p.answer)
		}
	}
	return answers
}
