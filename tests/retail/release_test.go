package retail

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/model/modeltest"
)

// releaser is a scripted model that gives each state of the example's machine its right answer, and in a tool loop only says that it has done the work.
func releaser(r *model.Request) (*model.Reply, error) {
	shown := transcript(r)
	history, task, isState := strings.Cut(shown, "# Your task\n")
	tag := regexp.MustCompile(`v\d\.\d\.\d`).FindString(history)
	write := func(value string) (*model.Reply, error) {
		return &model.Reply{Text: fmt.Sprintf(`{%s:%q}`, gjson.GetBytes(r.Schema, "required.0").Raw, value)}, nil
	}
	shell := func(command string) (*model.Reply, error) {
		return &model.Reply{Calls: []model.Call{{ID: "c", Name: "shell", Args: fmt.Appendf(nil, `{"command":%q}`, command)}}}, nil
	}
	yesIf := map[bool]string{true: "yes", false: "no"}
	switch begins := func(text string) bool { return strings.HasPrefix(task, text) }; {
	case !isState:
		return &model.Reply{Text: "The tree is clean. Double, Parity and Negate are released."}, nil
	case strings.Contains(task, "mended"), strings.Contains(task, "noted"):
		return &model.Reply{Text: "That is all."}, nil
	case begins("Find out why"):
		return shell(`sed -i.old 's/2 + a/2 * a/; s/n \* n/n * n * n/; s/n - 1/n + 1/' *.go && rm *.old && echo mended`)
	case len(r.Tools) > 0:
		return shell(`echo "$(git log --format='- %s' "$(git describe --tags --abbrev=0)"..)" >>CHANGELOG.md && echo noted`)
	case begins("Going by the latest result"):
		return write(yesIf[strings.Contains(history, "(no output)")])
	case begins("Does the user"):
		return write(yesIf[strings.Contains(task, "Yes, go ahead")])
	case begins("Write this command"):
		return write(strings.ReplaceAll(regexp.MustCompile(`git .*`).FindString(task), "<version>", tag))
	case begins("Give the arguments for get_build"):
		return write(tag)
	case begins("Give the arguments"):
		return write(regexp.MustCompile(`art-\w+`).FindString(history))
	case begins("Tell the user exactly"):
		return write("The notes: " + regexp.MustCompile(`HEAD -> .*`).FindString(history) + ". Release " + tag + "?")
	}
	return write("It ended with: " + history[max(0, len(history)-200):])
}

func TestTheReleaseExperiment(t *testing.T) {
	for _, part := range []string{"study", "untouched"} {
		dir := t.TempDir()
		if err := experiment(t, "release", dir, modeltest.Serve(t, releaser), "ARMS=skill,machine", "PART="+part); err != nil {
			t.Fatal(err)
		}
		if got := gjson.GetBytes(must(os.ReadFile(filepath.Join(dir, "all.json"))), "arms.#.figures.success.value").Raw; got != "[0,1]" {
			t.Errorf("%s: success is %s, want none for doing nothing, and all for the machine with right answers", part, got)
		}
	}
}
