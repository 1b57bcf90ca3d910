package trace

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// A geminiContent is content as Google's API spells it: a string, a part, or a list of either.
type geminiContent []geminiPart

type geminiPart struct {
	Text     string `json:"text"`
	Thought  bool   `json:"thought"`
	Response *struct {
		Response jsontext.Value `json:"response"`
	} `json:"functionResponse"`
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *geminiContent) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var p geminiPart
	var err error
	switch d.PeekKind() {
	case '[':
		var list []geminiContent
		err = json.UnmarshalDecode(d, &list)
		*c = slices.Concat(list...)
		return err
	case '"':
		err = json.UnmarshalDecode(d, &p.Text)
	default:
		err = json.UnmarshalDecode(d, &p)
	}
	*c = geminiContent{p}
	return err
}

// text returns what the parts say, without a model's thoughts.
func (c geminiContent) text() string {
	var texts []string
	for _, p := range c {
		if p.Text != "" && !p.Thought {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// answer returns the result that the parts hold. A command that failed is reported as any other output.
func (c geminiContent) answer() answer {
	for _, p := range c {
		if p.Response == nil {
			continue
		}
		if reason := gjson.GetBytes(p.Response.Response, "error"); truthy(reason) {
			return answer{text: textOf(reason), failed: new(true)}
		}
		if output := gjson.GetBytes(p.Response.Response, "output"); output.Exists() {
			return answer{text: textOf(output)}
		}
		return answer{text: textOf(gjson.ParseBytes(p.Response.Response))}
	}
	return answer{text: c.text()}
}
