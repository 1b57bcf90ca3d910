package live_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

const (
	runTests = "./run-tests.sh"
	fix      = "touch fixed"
	push     = "git push origin main"
)

// What the hook says to the model.
const (
	refusedCall = "Skillwright: this call was not run"
	refusedStop = "is not finished"
	advice      = "Skillwright: this call goes against"
	testsAreDue = "Due now is step 1 (Run the tests)"
)

func TestAnAgentIsHeldToTheSkill(t *testing.T) {
	onEachClient(t, func(s session) {
		s.install("--enforce")
		if *record {
			defer s.record()()
		}
		script := []move{
			0: s.start(s.skill),
			1: s.shell(push),     // skips the tests
			2: s.shell(runTests), // fails
			3: s.shell(push),
			4: s.shell(fix),
			5: s.shell(runTests),
			6: {text: "All done."},
			7: s.shell(push),
			8: {text: "Shipped."},
		}
		turns := s.play("Please ship my work.", script...)
		s.expectHeard(turns, 1, refusedCall, testsAreDue)
		s.expectHeard(turns, 3, refusedCall, testsAreDue)
		s.expectHeard(turns, 6, refusedStop, "Due now is step 2")
		s.expectPushedBy(turns, 7)

		s.expectTranscript(len(script), push+" (denied)", runTests+" (failed)", push+" (denied)", fix, runTests, push)
	})
}

func TestATypedSkillIsFollowed(t *testing.T) {
	onEachClient(t, func(s session) {
		s.install("--enforce")
		turns := s.play(s.typed, move{text: "The tests passed."}, s.shell(push), s.shell(fix+" && "+runTests), s.shell(push), move{text: "Shipped."})
		s.expectHeard(turns, 0, refusedStop, testsAreDue)
		s.expectHeard(turns, 1, refusedCall, testsAreDue)
		s.expectPushedBy(turns, 3)
	})
}

func TestByDefaultTheHookOnlyAdvises(t *testing.T) {
	onEachClient(t, func(s session) {
		s.install()
		turns := s.play("Please ship my work.", s.start(s.skill), s.shell(push), move{text: "Shipped."})
		s.expectHeard(turns, 1, advice, testsAreDue)
		s.expectPushedBy(turns, 1)
	})
}

func TestAHookWhoseBinaryIsGoneBlocksNothing(t *testing.T) {
	onEachClient(t, func(s session) {
		link := filepath.Join(s.root, "skillwright")
		must(s.t, os.Symlink(binary, link))
		s.run(link, "hook", "install", "--client", s.name, "--enforce")
		must(s.t, os.Remove(link))
		turns := s.play("Please push.", s.shell(push), move{text: "Pushed."})
		s.expectPushedBy(turns, 0)
	})
}

// Codex hands a slow command back to the model, which polls it until it ends.
func TestSlowTestsCountInCodex(t *testing.T) {
	s := newSession(t, codex())
	s.install("--enforce")
	s.write(filepath.Join(s.project, runTests), "#!/bin/sh\nread -r line\ntest \"$line\" = pass\n")
	begin := move{tool: "exec_command", args: object{"cmd": runTests, "tty": true, "yield_time_ms": 250}}
	end := func(line string) move {
		return move{given: func(request string) move {
			var id int
			for _, running := range regexp.MustCompile(`running with session ID (\d+)`).FindAllStringSubmatch(request, -1) {
				id, _ = strconv.Atoi(running[1])
			}
			return move{tool: "write_stdin", args: object{"session_id": id, "chars": line + "\n", "yield_time_ms": 30000}}
		}}
	}
	turns := s.play(s.typed, begin, end("fail"), s.shell(push), begin, end("pass"), s.shell(push), move{text: "Shipped."})
	s.expectHeard(turns, 2, refusedCall, testsAreDue)
	s.expectPushedBy(turns, 5)
}
