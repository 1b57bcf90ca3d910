package settings_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/settings"
)

var (
	advising  = settings.Hook{Binary: "/bin/skillwright"}
	enforcing = settings.Hook{Binary: "/opt/my tools/skillwright", Enforce: true}
)

// A file is a client's settings in a folder of its own.
type file struct {
	settings.File
	t *testing.T
}

// newFile returns a file with this text. With none, the file does not exist.
func newFile(t *testing.T, client, text string) file {
	t.Helper()
	c, err := settings.Lookup(client)
	must(t, err)
	f := file{c.ProjectFile(t.TempDir()), t}
	if text != "" {
		must(t, os.Mkdir(filepath.Dir(f.Path), 0o777))
		must(t, os.WriteFile(f.Path, []byte(text), 0o666))
	}
	return f
}

func (f file) apply(change settings.Change, err error) settings.Action {
	f.t.Helper()
	must(f.t, err)
	must(f.t, change.Apply())
	return change.Action
}

func (f file) text() string {
	f.t.Helper()
	data, err := os.ReadFile(f.Path)
	must(f.t, err)
	return string(data)
}

// get reads a value as a client would.
func (f file) get(path string) gjson.Result {
	f.t.Helper()
	data, err := hujson.Standardize([]byte(strings.TrimPrefix(f.text(), "\ufeff") + "\n"))
	if err != nil {
		f.t.Fatalf("%v in\n%s", err, f.text())
	}
	return gjson.GetBytes(data, path)
}

func (f file) expect(want string) {
	f.t.Helper()
	if diff := cmp.Diff(want, f.text()); diff != "" {
		f.t.Errorf("the file differs (-want +got):\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachClientGetsItsOwnShape(t *testing.T) {
	for _, tt := range []struct{ client, events, entries string }{
		{
			"claude-code", "UserPromptSubmit UserPromptExpansion PreToolUse PostToolUse PostToolUseFailure Stop SubagentStop SessionEnd",
			`[{"hooks":[{"type":"command","command":"/bin/skillwright hook --client claude-code","timeout":10}]}]`,
		},
		{
			"codex", "UserPromptSubmit PreToolUse PostToolUse Stop SubagentStart SubagentStop",
			`[{"hooks":[{"type":"command","command":"/bin/skillwright hook --client codex","timeout":10}]}]`,
		},
		{
			"gemini", "BeforeAgent BeforeTool AfterTool AfterAgent SessionEnd",
			`[{"hooks":[{"type":"command","command":"/bin/skillwright hook --client gemini || exit 1","timeout":10000}]}]`,
		},
		{
			"cursor", "beforeSubmitPrompt preToolUse postToolUse postToolUseFailure stop sessionEnd",
			`[{"command":"/bin/skillwright hook --client cursor","timeout":10}]`,
		},
	} {
		t.Run(tt.client, func(t *testing.T) {
			f := newFile(t, tt.client, "")
			if got := f.apply(f.Install(advising)); got != settings.Create {
				t.Errorf("action = %s", got)
			}
			var events []string
			for event, entries := range f.get("hooks|@ugly").ForEach {
				if events = append(events, event.Str); entries.Raw != tt.entries {
					t.Errorf("%s = %s, want %s", event, entries.Raw, tt.entries)
				}
			}
			if got := strings.Join(events, " "); got != tt.events {
				t.Errorf("events = %s, want %s", got, tt.events)
			}
			if got := f.get("version").Int() == 1; got != (tt.client == "cursor") {
				t.Errorf("version = %s", f.get("version"))
			}
			f.apply(f.Uninstall(advising.Binary))
			if _, err := os.Stat(f.Path); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("the file that held only the hook is left: %v", err)
			}
		})
	}
}

var layouts = []string{
	"{\n  \"model\": \"a\"\n}\n",
	"{\n\t\"z\": 1e3,\n\t\"a\": \"\\u00e9<\"\n}",
	"\ufeff{\r\n    \"model\": \"a\"\r\n}\r\n",
	`{"model":"a"}`,
	`{ "model": "a" }`,
	"{\"model\": \"a\"\n}",
	"{\n  \"model\": \"a\"}",
	"{\n  \"model\": \"a\",\n}\n",
	"// mine\n{\n  \"model\": \"a\" // the best\n\n  // \"old\": 1\n}\n// the end",
	"{\r\n  \"model\": \"a\" // the best\r\n}\r\n",
	"{\"model\": \"a\" // the best\n}",
	`{"model": "a" /* the best */}`,
	"{\n  // nothing yet\n}\n",
	"{ /* nothing yet */ }",
	"{\n  \"hooks\": {\n    // none yet\n  },\n  \"model\": \"a\"\n}\n",
	"{\n  \"hooks\": {\n    \"disabled\": [\"x\"],\n    \"Notification\": [],\n    \"BeforeTool\": [\n      {\"matcher\": \"a\", \"hooks\": [{\"command\": \"lint\"}]} // mine\n    ]\n  }\n}\n",
	"{\n  \"hooks\": {\"BeforeTool\": [{\"hooks\": []}, 1]}\n}\n",
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for _, text := range layouts {
		t.Run("", func(t *testing.T) {
			f := newFile(t, "gemini", text)
			f.apply(f.Install(advising))
			installed := f.text()
			if strings.Contains(text, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("line ends are mixed in %q", installed)
			}
			if got := f.apply(f.Install(advising)); got != settings.Keep {
				t.Errorf("installing again: %s", got)
			}
			f.apply(f.Install(enforcing))
			if got := strings.Count(f.get("hooks").Raw, "--client"); got != 5 || strings.Contains(f.text(), advising.Binary) {
				t.Errorf("other flags gave %d handlers in\n%s", got, f.text())
			}
			f.apply(f.Install(advising))
			f.expect(installed)
			f.apply(f.Uninstall(advising.Binary))
			f.expect(text)
			if got := f.apply(f.Uninstall(advising.Binary)); got != settings.Keep {
				t.Errorf("uninstalling again: %s", got)
			}
		})
	}
}

// Whatever can be installed in stays readable, and keeps its other settings and its comments.
func FuzzInstall(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Add("{\"hooks\": {\"AfterTool\": [ // a\n{\"command\": \"skillwright hook\"} /* b */, // c\n2], \"x\": [1 , // d\n{\"command\": \"skillwright hook\"}]}}")
	f.Fuzz(func(t *testing.T, text string) {
		f := newFile(t, "gemini", text)
		change, err := f.Install(advising)
		if err != nil {
			return
		}
		f.apply(change, nil)
		if got := f.apply(f.Install(advising)); got != settings.Keep {
			t.Fatalf("installing again: %s", got)
		}
		settled := f.get("@keys").Array()
		if f.apply(f.Uninstall(advising.Binary)) == settings.Delete {
			if len(settled) != 1 {
				t.Fatalf("deleted a file with %v", settled)
			}
			return
		}
		if got := f.get("@keys").Array(); f.Installed(advising.Binary) || len(got) < len(settled)-1 {
			t.Fatalf("uninstall left\n%s", f.text())
		}
	})
}

func TestNewLinesFollowTheFile(t *testing.T) {
	f := newFile(t, "cursor", "{\n\t\"version\": 1,\n\t\"hooks\": {\n\t\t\"beforeSubmitPrompt\": [\n\t\t\t{\"command\": \"mine\"} // keep\n\t\t]\n\t}\n}\n")
	f.apply(f.Install(advising))
	want := `{
	"version": 1,
	"hooks": {
		"beforeSubmitPrompt": [
			{"command": "mine"}, // keep
			{
				"command": "/bin/skillwright hook --client cursor",
				"timeout": 10
			}
		],
		"preToolUse": [
			{
				"command": `
	if !strings.HasPrefix(f.text(), want) {
		t.Errorf("got\n%s\nwant it to begin\n%s", f.text(), want)
	}
}

func TestOnlyOurHandlersAreTouched(t *testing.T) {
	const theirs = `{"command":"other hook --client codex"},{"command":"skillwright check"},` +
		`{"command":"echo skillwright hook"},{"command":"skillwright hook --client codex | tee log"},{"prompt":"skillwright hook"}`
	f := newFile(t, "codex", `{"hooks":{`+
		`"Stop":[{"hooks":[{"command":"/old/skillwright-1.0 hook --client codex"}]},{"hooks":[`+theirs+`]},{"hooks":[{"command":"skillwright hook"}]}],`+
		`"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"/bin/sw hook --client codex"},{"command":"lint"}]}],`+
		`"PreCompact":[{"hooks":[{"command":"skillwright hook --client codex"}]}]}}`)
	f.apply(f.Install(settings.Hook{Binary: "/bin/sw"}))
	for path, want := range map[string]string{
		"hooks.Stop.#.hooks.0.command":       `["/bin/sw hook --client codex","other hook --client codex"]`,
		"hooks.PreToolUse.#.hooks.#.command": `[["lint"],["/bin/sw hook --client codex"]]`,
		"hooks.PreCompact":                   "",
	} {
		if got := f.get(path).Raw; got != want {
			t.Errorf("%s = %s, want %s", path, got, want)
		}
	}
	f.apply(f.Uninstall("/bin/sw"))
	f.expect(`{"hooks":{"Stop":[{"hooks":[` + theirs + `]}],"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"}]}]}}`)
}

func TestEntriesThatAClientRewroteAreLeft(t *testing.T) {
	f := newFile(t, "claude-code", "")
	f.apply(f.Install(advising))
	must(t, os.WriteFile(f.Path, []byte(f.get(`@pretty:{"sortKeys":true}`).Raw), 0o666))
	if got := f.apply(f.Install(advising)); got != settings.Keep {
		t.Errorf("action = %s", got)
	}
}

func TestFaultsAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":        ":3: invalid JSON: invalid character '\"' after object value",
		"{\n// a comment\n}":            ":2: invalid JSON: invalid character '/'",
		"{\"a\": 1,\n\"a\": 2}":         ":2: invalid JSON: duplicate object member name",
		"\xff\xfe{\x00}\x00":            ":1: invalid JSON",
		"\n[]":                          ":2: the settings are not an object",
		"{\n\"hooks\": []}":             `:2: "hooks" is not an object`,
		"{\"hooks\": {\n\"Stop\": {}}}": `:2: "Stop" is not a list`,
	} {
		f := newFile(t, "claude-code", text)
		if _, err := f.Install(advising); err == nil || !strings.HasPrefix(err.Error(), f.Path+want) {
			t.Errorf("%q: error %v, want %s", text, err, want)
		}
	}
}

func TestLinkAndModeAreKept(t *testing.T) {
	target, f := newFile(t, "codex", "{}\n"), newFile(t, "codex", "")
	must(t, os.Chmod(target.Path, 0o640))
	must(t, os.Mkdir(filepath.Dir(f.Path), 0o777))
	must(t, os.Symlink(target.Path, f.Path))
	f.apply(f.Install(advising))
	if !target.Installed(advising.Binary) {
		t.Error("the link's target does not have the hook")
	}
	f.apply(f.Uninstall(advising.Binary))
	target.expect("{}\n")
	if info, err := os.Stat(f.Path); err != nil || info.Mode() != 0o640 {
		t.Errorf("stat = %v, %v", info, err)
	}

	must(t, os.Remove(target.Path))
	change, err := f.Install(advising)
	must(t, err)
	if err := change.Apply(); err == nil || !strings.Contains(err.Error(), "broken link") {
		t.Errorf("error = %v", err)
	}
}

func TestPathsReachTheHookAsText(t *testing.T) {
	binary := filepath.Join(t.TempDir(), `it's "$HOME" & more`, "skillwright")
	must(t, os.Mkdir(filepath.Dir(binary), 0o777))
	must(t, os.WriteFile(binary, []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o777))
	hook := settings.Hook{Binary: binary, Home: "/a b/${HOME}$", Builds: []string{"/$(id)/`id`;*", "/é/~#!"}}
	f := newFile(t, "gemini", "")
	f.apply(f.Install(hook))

	command := f.get("hooks.BeforeTool.0.hooks.0.command").Str
	if regexp.MustCompile(`\$[\w{]`).MatchString(command) {
		t.Errorf("Gemini CLI would replace a variable in %s", command)
	}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", command).Output()
	must(t, err)
	want := []string{"hook", "--client", "gemini", "--home", hook.Home, "--build", hook.Builds[0], "--build", hook.Builds[1], ""}
	if got := strings.Split(string(out), "\n"); !slices.Equal(got, want) {
		t.Errorf("arguments = %q, want %q", got, want)
	}
	if !f.Installed("/elsewhere/skillwright") {
		t.Errorf("%s is not recognised", command)
	}
}

func TestUnusableBinariesAreRefused(t *testing.T) {
	for binary, want := range map[string]string{
		"/tmp/go-build1234/b001/exe/skillwright":                   "go install",
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/skillwright": "go install",
		"/a\nb/skillwright": "cannot be part of a hook's command",
	} {
		if _, err := newFile(t, "codex", "").Install(settings.Hook{Binary: binary}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %s", binary, err, want)
		}
	}
}

func TestDiffShowsNoSecret(t *testing.T) {
	const secret = "q8Zr2LmX9vTb4NcW7yKd"
	change, err := newFile(t, "claude-code", "{\n  \"env\": {\"SERVICE_API_KEY\": \""+secret+"\"}\n}\n").Install(advising)
	must(t, err)
	if diff := change.Diff(); strings.Contains(diff, secret) || !strings.Contains(diff, "SERVICE_API_KEY") {
		t.Errorf("diff:\n%s", diff)
	}
}
