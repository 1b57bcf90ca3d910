package trace

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// wholeUseSize is how many bytes of one use [Uses] keeps in full. That is millions of tokens,
// which a use reaches only when its session has long moved on, since nothing marks its end.
const wholeUseSize = 16 << 20

// abridge shortens an event to what tells its operations and how they went. It has been redacted, so no secret is cut in two.
func abridge(e *contracts.Event) {
	e.Text, e.Result = ends(e.Text), ends(e.Result)
	if len(e.Args) <= 2*endSize || operation.OfTool(e.Name) == operation.Shell {
		return
	}
	var members []string
	for name, v := range gjson.ParseBytes(e.Args).ForEach {
		if len(v.Raw) > 2*endSize {
			v.Raw = string(quote(ends(textOf(v))))
		}
		members = append(members, name.Raw+":"+v.Raw)
	}
	e.Args = jsontext.Value("{" + strings.Join(members, ",") + "}")
}

// endSize is how many bytes are kept of each end of a text.
const endSize = 128

func ends(text string) string {
	if len(text) <= 2*endSize {
		return text
	}
	return strings.ToValidUTF8(text[:endSize]+"\n[…]\n"+text[len(text)-endSize:], "")
}
