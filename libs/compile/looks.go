package compile

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/procedure"
)

// minGlances is the fewest runs that show a habit.
const minGlances = 3

// looks returns what the agent of a step is to begin with, since a small model would guess at it: each
// inspection that half of the good runs have made in one place since the last such agent, and the documents that the step changes.
func (w *walk) looks(step *procedure.Step) (looks []contracts.Look) {
	for _, name := range slices.Sorted(maps.Keys(w.lessons.Glances)) {
		runs := 0
		for slot := w.unglanced; slot <= w.slot; slot++ {
			runs = max(runs, w.lessons.Glances[name][slot])
		}
		if runs >= minGlances && 2*runs >= w.lessons.Runs && len(w.rulesOn(procedure.Command{Op: operation.Op{Name: name, Shell: true}}, contracts.RuleNever)) == 0 {
			looks = append(looks, look(operation.Shell, "command", operation.Glance(name)))
		}
	}
	w.unglanced = w.slot + 1
	for _, a := range step.Actions {
		// Where the work folder lacks a path, a read gives the skill's own file.
		if c := a.Options[0]; c.Path != "" && !w.ships(c.Path) {
			read := look("read", "file_path", c.Path)
			read.Keep = c.Adds
			looks = append(looks, read)
		}
	}
	return looks
}

func (w *walk) ships(file string) bool {
	_, err := w.skill.ReadFile(strings.TrimPrefix(file, "./"))
	return err == nil
}

func look(tool, arg, value string) contracts.Look {
	return contracts.Look{Tool: tool, Args: jsontext.Value(`{"` + arg + `":` + string(gjson.AppendJSONString(nil, value)) + `}`)}
}
