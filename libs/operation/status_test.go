package operation

import (
	"strings"
	"testing"
)

func TestRan(t *testing.T) {
	for _, c := range []struct {
		script string
		result Result
		// want lists what ran, with ! before what failed.
		want string
	}{
		{"go test && git push", Result{}, "go test, git push"},
		{"go test && git push", Result{Failed: true}, "!go test"},
		{"go test && git push", Result{Text: "FAIL"}, "!go test"},
		{"go test && git push", Result{"ok  m", true}, "go test, !git push"},
		{"go vet && git push", Result{"fatal: no remote", true}, "go vet, !git push"},
		{"go vet && go test", Result{"FAIL", true}, "go vet, !go test"},
		{"go test; go vet", Result{Text: "FAIL"}, "!go test, go vet"},
		{"go test && go vet && git push", Result{"ok  m", true}, "go test, !go vet"},
		{"go test | tail && git push", Result{Text: "FAIL"}, "!go test, tail, git push"},
		{"go test || true && git push", Result{Text: "FAIL"}, "!go test, true, git push"},
		{"go test | grep FAIL", Result{Failed: true}, "go test, !grep"},
		{"set -eo pipefail; go test | tail; git push", Result{Failed: true}, "!go test"},
		{"go test || { echo no; exit 1; }; git push", Result{Failed: true}, "!go test"},
		{"if go test; then git push; fi", Result{Text: "FAIL"}, "!go test"},
		{"cat log", Result{Text: "FAIL"}, "cat"},
	} {
		call := bash(c.script)
		var ran []string
		for i, status := range call.Ran(c.result) {
			ran = append(ran, map[Status]string{Failed: "!"}[status]+call.Ops[i].Name)
		}
		if got := strings.Join(ran, ", "); got != c.want {
			t.Errorf("%s with %+v: got %q, want %q", c.script, c.result, got, c.want)
		}
	}
}

func TestFailureInOutput(t *testing.T) {
	for want, texts := range map[failure][]string{
		testFailure: {
			"    --- FAIL: TestA/b (0.00s)", "FAILED a.py::test_b - assert 1 == 2", "FAILED (errors=1)", "not ok 2 - adds",
			"\x1b[31m1 failed\x1b[0m, 2 passed", "2 failed\r\n", "10 failed, 0 failures expected", "  1 failing\n\n  1) adds",
			"5 runs, 9 assertions, 1 failures, 0 errors", "Tests run: 2, Failures: 0, Errors: 1", "# fail 1",
			"50% tests passed, 1 tests failed out of 2",
		},
		otherFailure: {
			"make[1]: *** [test] Error 2", "npm error code 1", "BUILD FAILED in 2s", "sh: 1: jest: not found",
			"bash: pytest: command not found", "Found 2 errors.", "a.ts(1,1): error TS2322: no", "EXIT=1", "Some checks failed",
		},
		noFailure: {
			"", "0 failed", "3 passed; 0 failed; 1 ignored", "1 xfailed", "--- PASS: TestFailure", "FAILOVER done",
			"retry: 2 failed attempts", "not ok 3 # TODO later", "Found 2 errors (2 fixed, 0 remaining).", "exit code: 0",
			"Validation failed\n5 passed", "no such file: not found\nok  m", "ERROR connection refused\n1 passed",
		},
	} {
		for _, text := range texts {
			if got := (&output{text: text}).failure(); got != want {
				t.Errorf("%q shows failure %d, want %d", text, got, want)
			}
		}
	}
}
