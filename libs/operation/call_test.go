package operation

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func bashArgs(script string) string {
	return `{"command":` + string(gjson.AppendJSONString(nil, script)) + `,"description":"Do the next thing"}`
}

func bash(script string) Call { return Parse("Bash", bashArgs(script)) }

// names lists the operations of a call, with the files of each edit.
func names(c Call) string {
	var all []string
	for _, op := range c.Ops {
		if op.Name == Edit {
			op.Name = strings.Join(append([]string{Edit}, op.Words...), " ")
		}
		all = append(all, op.Name)
	}
	return strings.Join(all, ", ")
}

var scripts = map[string]string{
	"go test ./...": "go test",
	"cd a && CI=1 go test ./... 2>&1 | tail -5": "cd, go test, tail",
	"sudo -u ci env A=1 timeout 5m make test":   "make test",
	"git -C repo -c a=b push":                   "git push",
	"gh pr create --fill":                       "gh pr create",
	"npm run test":                              "npm test",
	"npm run test:unit":                         "npm run test:unit",
	"pnpm -F web run lint":                      "pnpm lint",
	"yarn workspace web test":                   "yarn test",
	"yarn jest":                                 "jest",
	"npx -y jest@29":                            "jest",
	"uv run --with x python3.12 -m pytest":      "pytest",
	"python scripts/a.py -m x":                  "a.py",
	`sh -c 'git commit -m '\''; git push'\'''`:  "git commit",
	"bash -x scripts/a.sh -c conf":              "a.sh",
	"scripts/test; /usr/bin/test -f a":          "./test, test",
	"make -j 4 V=1 lint test":                   "make lint, make test",
	"./gradlew :app:build -x test":              "gradle build",
	"docker compose exec -T web pytest":         "pytest",
	"docker run --rm test ls":                   "docker run",
	"docker exec db psql":                       "docker exec",
	"bash -lc 'git add . && git commit'":        "git add, git commit",
	"for p in a b; do go vet $p; done":          "go vet",
	`git tag "$(cat VERSION)"`:                  "cat, git tag",
	`echo "git push"; grep 'go test' a # make`:  "echo, grep",
	"git commit -F - <<EOF\ngit push\nEOF":      "git commit",
	"command -v pytest":                         "command",

	"git tag; git tag -l 'v*'":       "git tag (list), git tag (list)",
	"git push --dry-run":             "git push (dry run)",
	"helm install --dry-run=false a": "helm install",
	"pytest -h; go test --help":      "help, help",

	"cat > a.go <<EOF\nx\nEOF":                    "edit a.go",
	"sed -i '' s/a/b/ a.go":                       "edit a.go",
	"echo x | tee -a a.go":                        "echo, edit a.go",
	"sed -n 1p a.go 2>err":                        "sed",
	"ls >/dev/null":                               "ls",
	"go test > out":                               "go test",
	"go test | grep ok | tee o":                   "go test, grep, tee",
	"apply_patch <<'E'\n*** Update File: a.go\nE": "edit a.go",

	"echo 'unclosed":                     "shell",
	strings.Repeat("(", maxScriptGroups): "shell",
	"eval eval eval eval eval ls":        "shell",
}

func TestScripts(t *testing.T) {
	for script, want := range scripts {
		if got := names(bash(script)); got != want {
			t.Errorf("%.60q is %q, want %q", script, got, want)
		}
	}
}

func TestTools(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"exec_command", `{"cmd":"git push"}`, "git push"},
		{"shell", `{"command":["bash","-lc","echo 'a' && git push"]}`, "echo, git push"},
		{"Bash", `{}`, "shell"},
		{"Write", `{"file_path":"src\\a.go"}`, "edit src/a.go"},
		{"apply_patch", `{"input":"*** Begin Patch\n*** Add File: ./a\n*** Delete File: b\n"}`, "edit a b"},
		{"str_replace_editor", `{"command":"view","path":"a"}`, "read"},
		{"TodoWrite", `{"todos":["run the tests"]}`, "bookkeeping"},
		{"mcp__tracker__close_issue", `null`, "close_issue"},
	} {
		if got := names(Parse(c.tool, c.args)); got != c.want {
			t.Errorf("%s %s is %q, want %q", c.tool, c.args, got, c.want)
		}
	}
}

// FuzzParse requires that a plain script gives what the parser does, and that every script can be judged.
func FuzzParse(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Add(`cd a && go test | tail -5 && git commit -m "A b" | cat`)
	f.Fuzz(func(t *testing.T, script string) {
		var quick, full walker
		full.script(script, position{})
		same := func(a, b Op) bool {
			return a.Name == b.Name && a.position == b.position && slices.Equal(a.Words, b.Words)
		}
		if quick.plain(script) && !slices.EqualFunc(quick.ops, full.ops, same) {
			t.Errorf("as a plain script %+v, but parsed %+v", quick.ops, full.ops)
		}
		call, ran := Call{Ops: full.ops}, 0
		for range call.Ran(Result{}) {
			ran++
		}
		if ran != len(call.Ops) {
			t.Errorf("%d of %d operations ran, though none failed", ran, len(call.Ops))
		}
	})
}

func BenchmarkCall(b *testing.B) {
	output := strings.Repeat("ok  \texample.com/project/internal/package\t0.012s\n", 42)
	for _, c := range []struct{ name, tool, args string }{
		{"tool", "Read", `{"file_path":"/repo/a.go"}`},
		{"look", "Bash", bashArgs("git status --short")},
		{"check", "Bash", bashArgs("go test ./...")},
		{"chain", "Bash", bashArgs("cd /repo && go test ./... 2>&1 | tail -50")},
		{"parsed", "Bash", bashArgs("git commit -m \"$(cat <<'EOF'\nFix the reader\nEOF\n)\"")},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			var call Call
			for b.Loop() {
				call.Reset(c.tool, c.args)
				for _, status := range call.Ran(Result{Text: output}) {
					if status != Succeeded {
						b.Fatal("the call failed")
					}
				}
			}
		})
	}
}
