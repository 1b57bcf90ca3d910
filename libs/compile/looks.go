package compile

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/procedure"
)

// minGlances is the fewest runs that show a habit.
const minGlances = 3

// looks returns what the agent of a step is to begin with, since a small model would guess at it: each
// inspection that half of the good runs have made since the last such agent, and the documents that the step changes.
func (w *walk) looks(step *procedure.Step) (looks []contracts.Look) {
	for _, name := range slices.Sorted(maps.Keys(w.lessons.Glances)) {
		runs := 0
		for slot := w.unglanced; slot <= w.slot; slot++ {
			runs += w.lessons.Glances[name][slot]
		}
		if runs >= minGlances && 2*runs >= w.lessons.Runs && len(w.rulesOn(procedure.Command{Op: operation.Op{Name: name, Shell: true}}, contracts.RuleNever)) == 0 {
			looks = append(looks, look(operation.Shell, "command", operation.Glance(name)))
		}
	}
	w.unglanced = w.slot + 1
	for _, a := range step.Actions {
		if path := a.Options[0].Path; path != "" {
			looks = append(looks, look("read", "file_path", path))
		}
	}
	return looks
}

func look(tool, arg, value string) contracts.Look {
	return contracts.Look{Tool: tool, Args: jsontext.Value(`{"` + arg + `":` + string(gjson.AppendJSONString(nil, value)) + `}`)}
}
