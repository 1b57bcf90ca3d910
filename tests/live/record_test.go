package live_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

var record = flag.Bool("record", false, "rewrite the payloads in libs/hook/testdata/payloads")

// record has the client pass each event through tee. The function that it returns
// saves them as the client's fixture, with no path of this machine.
func (s session) record() (save func()) {
	log := filepath.Join(s.root, "payloads")
	s.write(s.inHome(s.settings), strings.ReplaceAll(s.read(s.inHome(s.settings)), `"command": "`, `"command": "tee -a `+log+` | `))
	return func() {
		payloads := s.read(log)
		transcript := gjson.Get(payloads, "transcript_path").Str
		name := filepath.Join("testdata", "payloads", s.name)
		s.saveFixture(name+".jsonl", strings.ReplaceAll(payloads, transcript, name+"-transcript.jsonl"), "@this")
		if s.name == "codex" {
			s.saveFixture(name+"-transcript.jsonl", s.read(transcript), "payload.item")
		}
	}
}

// saveFixture writes, one a line, those of the JSON values in text that have a value at path.
func (s session) saveFixture(name, text, path string) {
	var lines strings.Builder
	gjson.ForEachLine(strings.ReplaceAll(text, s.root, ""), func(value gjson.Result) bool {
		if value.Get(path).Exists() {
			lines.WriteString(value.Raw + "\n")
		}
		return true
	})
	name = filepath.Join("..", "..", "libs", "hook", name)
	must(s.t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(s.t, os.WriteFile(name, []byte(lines.String()), 0o666))
}

func (u *user) read(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(name)
	must(u.t, err)
	return string(data)
}
