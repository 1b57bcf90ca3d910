package operation

import (
	"slices"
	"testing"

	"github.com/skillwright/skillwright/contracts"
)

func TestEffectsOfCommands(t *testing.T) {
	for want, scripts := range map[contracts.Effect][]string{
		contracts.EffectRead:    {"ls", "git log", "git tag -l", "npm publish --dry-run", "go test", "./check.sh", "gh release view"},
		contracts.EffectWrite:   {"rm a", "git push", "git tag v1", "npm ci", "gh pr create", "./deploy.sh", "echo a > b"},
		contracts.EffectUnknown: {"make", "npm run build", "curl example.com"},
	} {
		for _, script := range scripts {
			if got := Classify(bash(script).Ops[0], nil); got.Effect != want {
				t.Errorf("%s: got %+v, want %s", script, got, want)
			}
		}
	}
}

func TestCatalog(t *testing.T) {
	catalog := NewCatalog([]contracts.Tool{
		{Name: "Bash"},
		{Name: "get_token", Hint: contracts.EffectWrite},
		{Name: "mcp__wiki__zap", Description: "Deletes a page."},
		{Name: "fetch", Hint: contracts.EffectRead},
	}, map[string]contracts.Effect{"fetch": contracts.EffectWrite})
	if got, want := catalog.Declared(), []string{"fetch", "get_token", "zap"}; !slices.Equal(got, want) {
		t.Errorf("Declared = %q, want %q", got, want)
	}
	if catalog.IsFree("fetch") || !catalog.IsFree("grep") {
		t.Error("only a utility that the skill does not declare is free")
	}
	for name, want := range map[string]string{
		"fetch":         "write: skillwright.yaml says so",
		"get_token":     "write: the tool's annotations say so",
		"zap":           `write: its description starts with "delete"`,
		"listReleases":  `read: its name has the verb "list"`,
		"get_or_create": `write: its name has the verb "create"`,
		"run_tests":     "read: a command that tests or checks",
		"frobnicate":    "unknown: nothing tells",
	} {
		if op := catalog.Classify(Op{Name: name}); string(op.Effect)+": "+op.Reason != want {
			t.Errorf("%s: got %+v, want %s", name, op, want)
		}
	}
}

func TestChecks(t *testing.T) {
	for script, want := range map[string][2]bool{
		"pytest":            {true, true},
		"bash run_tests.sh": {true, true},
		"npm run test:unit": {true, true},
		"cargo clippy":      {true, false},
		"./check-latest.sh": {true, false},
		"test -f a":         {},
		"git check-ignore":  {},
		"npm ci":            {},
		"pytest --co":       {},
	} {
		op := bash(script).Ops[0]
		if got := [2]bool{IsCheck(op), RunsTests(op)}; got != want {
			t.Errorf("%s: is a check, runs tests = %v, want %v", script, got, want)
		}
	}
}

func TestOnlyLooks(t *testing.T) {
	for script, want := range map[string]bool{
		"git log":                       true,
		"git log 2>/dev/null":           true,
		"go test ./... 2>&1":            true,
		"git log <a":                    true,
		"git log >>a":                   false,
		"git log 2>a":                   false,
		"go test ./... &>>a":            false,
		"{ git diff || exit 1; } >>a":   false,
		"bash -c 'git status' >| a":     false,
		"find . -exec ./mend.sh {} \\;": false,
	} {
		if got := OnlyLooks(bash(script).Ops[0]); got != want {
			t.Errorf("%s: only looks = %v, want %v", script, got, want)
		}
	}
}
