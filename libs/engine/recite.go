package engine

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
)

// recite puts before a reply's message the values that the user is asked to agree to. The model's own words for them may be wrong.
func (r *Run) recite(reply string) (string, error) {
	var b strings.Builder
	for _, name := range r.effect.Reads {
		if r.m.Value(r.config, name) != nil {
			fmt.Fprintf(&b, "- %s: %s\n", strings.ReplaceAll(r.argumentName(name), "_", " "), r.reading(name))
		}
	}
	path := gjson.Escape(r.effect.Writes[0])
	return sjson.Set(reply, path, strings.TrimSpace(b.String()+"\n"+gjson.Get(reply, path).Str))
}

// reading returns the value of a variable as text or, if it was chosen from a menu, the records that it stands for.
func (r *Run) reading(name string) string {
	value, slots := r.m.Value(r.config, name), r.slots(r.m.Variable(name))
	if slots == nil {
		return guard.Text(value)
	}
	var records []string
	for i, id := range menu.Values(value) {
		text := guard.Text(id)
		if o := slots[min(i, len(slots)-1)].Find(id); o != nil {
			text += " = " + o.Describe()
		}
		records = append(records, text)
	}
	return strings.Join(records, "; ")
}
