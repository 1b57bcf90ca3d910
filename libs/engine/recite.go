package engine

import (
	"fmt"
	"strings"

	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
)

// recite puts before a message the call that the user is asked to agree to. The model's own words for it may be wrong.
func (r *Run) recite(written map[string]guard.Value) {
	if !r.effect.Recites {
		return
	}
	message, isText := written[r.effect.Writes[0]].(string)
	if !isText {
		return
	}
	var b strings.Builder
	if tool := r.confirmed(); tool != "" {
		b.WriteString(strings.ReplaceAll(tool, "_", " ") + ":\n")
	}
	for _, name := range r.effect.Reads {
		if r.m.Value(r.config, name) != nil {
			fmt.Fprintf(&b, "- %s: %s\n", strings.ReplaceAll(r.argumentName(name), "_", " "), r.reading(name))
		}
	}
	written[r.effect.Writes[0]] = b.String() + "\n" + message
}

// confirmed returns the tool of the first call that the current state leads to if all goes well, or "".
func (r *Run) confirmed() string {
	s := r.effect.State
	for range r.m.States {
		if s.Call != nil {
			return s.Call.Tool
		}
		if len(s.Edges) == 0 {
			break
		}
		s = &r.m.States[s.Edges[0].Target]
	}
	return ""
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
			text += " = " + strings.TrimSuffix(o.Describe()+", "+o.Figures(r.m.Variable(name).Menu.Flag), ", ")
		}
		records = append(records, text)
	}
	return strings.Join(records, "; ")
}
