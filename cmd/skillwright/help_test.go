package main

import (
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"
)

// commands yields a command and all those under it.
func commands(cmd *cobra.Command) iter.Seq[*cobra.Command] {
	all := []*cobra.Command{cmd}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Commands()...)
	}
	return slices.Values(all)
}

func TestEveryCommandHasHelp(t *testing.T) {
	for cmd := range commands(newRoot()) {
		if cmd.Short == "" || len(cmd.Long) <= len(cmd.Short) {
			t.Errorf("%s needs a Short, and a Long that says more", cmd.CommandPath())
		}
		if !slices.ContainsFunc(accepted(t, cmd.CommandPath(), cmd.Example), func(path string) bool { return strings.HasPrefix(path+" ", cmd.CommandPath()+" ") }) {
			t.Errorf("%s needs an Example of itself", cmd.CommandPath())
		}
	}
}

func TestEveryValueIsCompleted(t *testing.T) {
	// Nothing can be offered for these.
	free := []string{"", "int", "uint", "float", "duration", "ADDR", "HOST", "POOL", "SERVICE", "TAG", "TEXT", "TOKENS", "WORD"}
	known := completers()
	for cmd := range commands(newRoot()) {
		names, _ := placeholders(cmd)
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			name, _ := pflag.UnquoteUsage(f)
			names = append(names, name)
		})
		for _, name := range names {
			if known[name] == nil && !slices.Contains(free, name) {
				t.Errorf("%s takes %q: name the value by a placeholder of completers, in backquotes for a flag", cmd.CommandPath(), name)
			}
		}
	}
}

func TestTheManualsCommandsAreAccepted(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md") // The pattern is well formed.
	shown := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, fence := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```").FindAllSubmatch(text, -1) {
			shown += len(accepted(t, page, string(fence[1])))
		}
	}
	if shown == 0 {
		t.Error("the manual shows no command")
	}
}

// accepted returns the commands of ours that a shell script runs. It fails the test if one would refuse its flags or arguments.
func accepted(t *testing.T, where, script string) (paths []string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), where)
	if err != nil {
		t.Error(err)
		return nil
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		var words []string
		for _, word := range call.Args {
			words = append(words, script[word.Pos().Offset():word.End().Offset()])
		}
		// After "--" comes a command that another program is to run.
		if words = words[slices.Index(words, "--")+1:]; len(words) == 0 || words[0] != "skillwright" {
			continue
		}
		root := newRoot()
		root.InitDefaultCompletionCmd()
		root.InitDefaultVersionFlag()
		cmd, args, err := root.Find(words[1:])
		if err == nil {
			err = cmd.ParseFlags(args)
		}
		if err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("%s: %s: %v", where, strings.Join(words, " "), err)
		}
		paths = append(paths, cmd.CommandPath())
	}
	return paths
}
