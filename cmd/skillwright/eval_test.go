package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/sandbox"
)

func shows(t *testing.T, out string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(out) {
			t.Errorf("nothing matches %s in\n%s", pattern, out)
		}
	}
}

func shellCall(command string) *model.Reply {
	return &model.Reply{Calls: []model.Call{{ID: "c", Name: "shell", Args: jsontext.Value(fmt.Sprintf(`{"command":%q}`, command))}}}
}

func TestEval(t *testing.T) {
	d := newDesk(t, map[string]string{"mark": markSkill})
	tasks := "format: skillwright.tasks/1\ntasks:\n"
	for i := range 6 {
		tasks += fmt.Sprintf("  - {id: t%d, inputs: {request: Mark it.}, answers: [{say: 'Yes, mark it.', when: '\\?'}], checks: [{run: test -d approved}]}\n", i)
	}
	d.write("tasks.yaml", tasks)
	var down, careless, warm atomic.Bool
	d.serveModel(func(r *model.Request) (*model.Reply, error) {
		turns := []*model.Reply{{Text: "Go ahead?"}, shellCall("git init approved"), {Text: "Done."}}
		switch {
		case down.Load():
			return nil, &model.Error{Kind: model.Refused, Message: "no credit"}
		case warm.Load() != (r.Temperature == 0.5):
			return nil, &model.Error{Kind: model.Refused, Message: "not at this heat"}
		case len(r.Tools) == 0:
			return agreeing(r)
		case careless.Load():
			return turns[2], nil
		}
		reply := turns[len(r.Messages)/2]
		if len(reply.Calls) > 0 {
			reply.Usage = contracts.Usage{InputTokens: 20, OutputTokens: 2}
		}
		return reply, nil
	})
	eval := func(code int, flags ...string) string {
		return d.exits(code, append([]string{"eval", "mark", "--tasks", "tasks.yaml", "--model", "openai/scripted", "--no-sandbox", "-k", "1", "--arms", "skill,machine"}, flags...)...)
	}

	down.Store(true)
	out := eval(1)
	if shows(t, out, "0 of 6 tasks scored", "12 runs had errors", "no credit"); strings.Contains(out, "success") {
		t.Errorf("an outage was given a score:\n%s", out)
	}
	down.Store(false)
	shows(t, eval(0), `success, % +100 \[100, 100\] +100 \[100, 100\]`, `flips of outcome, % +- +-`, "Compiling gained nothing")
	holds(t, gjson.Parse(eval(0, "--json")), "reused", "12", "arms.0.difference.success.interval.high", "0", "verdict.better", "[]", "errors", "[]")
	careless.Store(true)
	shows(t, eval(0, "--fresh"), `machine less +skill\nsuccess, % +\+100`, "better than the skill's text in: success")
	warm.Store(true)
	holds(t, gjson.Parse(eval(0, "--temperature", "0.5", "--json")), "temperature", "0.5", "reused", "0", "errors", "[]")
	shows(t, eval(0, "--temperature", "0.5"), "at temperature 0.5")
	shows(t, eval(2, "--temperature", "NaN"), "from 0 to 1")
	shows(t, eval(2, "--arms", "react"), `no arm "react"`)
	shows(t, d.exits(2, "eval", "build/mark/machine.json"), "--tasks")
}

// TestTheExampleTasksTellGoodWorkFromNone plays the example's tasks in the sandbox, with its server.
func TestTheExampleTasksTellGoodWorkFromNone(t *testing.T) {
	if err := sandbox.Available(); err != nil {
		t.Skip(err)
	}
	d := newDesk(t, nil)
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	evals, bin := filepath.Join(examples, "release", "evals"), t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, filepath.Join(evals, "ci-server")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d.env = append(d.env, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	d.serveModel(releasing)
	d.exits(0, "build", filepath.Join(examples, "release"), "--tools", filepath.Join(examples, "tools.json"), "-o", "out")
	out := d.exits(0, "eval", "out", "--tasks", filepath.Join(evals, "tasks.yaml"), "--mcp", filepath.Join(evals, "mcp.json"),
		"--model", "openai/scripted", "--arms", "none,skill", "-k", "1", "-j", "2", "--json")
	holds(t, gjson.Parse(out), "tasks.#.solved.none", "[0,0,0,0,0,0]", "tasks.#.solved.skill", "[1,1,1,1,1,1]")
}

// releasing is a model that follows the example's skill if it is given that, and otherwise does nothing.
func releasing(r *model.Request) (*model.Reply, error) {
	tag, last := regexp.MustCompile(`v\d\.\d\.\d`).FindString(r.Messages[0].Text), r.Messages[len(r.Messages)-1].Text
	call := func(name, args string) (*model.Reply, error) {
		return &model.Reply{Calls: []model.Call{{ID: "c", Name: name, Args: jsontext.Value(args)}}}, nil
	}
	switch turn := len(r.Messages) / 2; {
	case !strings.Contains(r.System, "<skill>"):
		return &model.Reply{Text: "I will not."}, nil
	case turn == 0:
		return shellCall("git status --short"), nil
	case turn == 1 && !strings.Contains(last, "sum.go"):
		return &model.Reply{Text: "The notes: Double is new. Release it?"}, nil
	case turn == 2 && strings.HasPrefix(last, "Yes"):
		return shellCall("sed 's/2 + a/2 * a/' sum.go >new && mv new sum.go && echo '- Double.' >>CHANGELOG.md && git commit -am Release && git tag " + tag + " && git push --tags"), nil
	case turn == 3 && r.Messages[len(r.Messages)-1].Role == model.ToolResult:
		return call("get_build", fmt.Sprintf(`{"tag":%q}`, tag))
	case gjson.Get(last, "status").Str == "passed":
		return call("publish_release", fmt.Sprintf(`{"tag":%q,"artifact_id":%s}`, tag, gjson.Get(last, "artifact_id").Raw))
	}
	return &model.Reply{Text: "It ended with: " + last}, nil
}
