package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
)

func newTraces() *cobra.Command {
	traces := &cobra.Command{
		Use:   "traces",
		Short: "Work with recorded runs",
		Long: `A trace is the record of one run of a skill: a client's transcript, a file of chat messages,
or what the hook has recorded. Secrets are redacted when it is read.`,
		Example: "  skillwright traces show runs.jsonl\n  skillwright traces publish --skill release runs.jsonl",
		// Only a command that runs has its arguments checked, and so refuses a misspelt subcommand.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	traces.AddCommand(newTracesShow(), newPublish(), newFlush())
	return traces
}

func newTracesShow() *cobra.Command {
	return &cobra.Command{
		Use:   "show PATH...",
		Short: "Print the traces in files and folders, with secrets redacted",
		Long: `Show prints each trace as a list of events, numbered as findings number them.
Long texts are shortened; --json prints them whole, in a form that can be read back.

It reads the transcripts of Claude Code, Codex CLI, Gemini CLI and OpenCode,
OpenAI and Anthropic messages, ATIF, OpenTelemetry spans, HEXIS traces, tau-bench
and tau2-bench results and Skillwright's own traces, plain or gzip. If some cannot
be read, it prints the others and exits with 2.`,
		Example: "  skillwright traces show ~/.claude/projects/my-project",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var traces []*contracts.Trace
			problems := eachTrace(cmd, paths, func(t *contracts.Trace) { traces = append(traces, t) })
			result := struct {
				Traces []*contracts.Trace `json:"traces"`
			}{traces}
			err := emit(cmd, result, func(p printer) {
				for _, t := range traces {
					printTrace(p, t)
				}
				p.linef("%s", count(len(traces), "trace"))
			})
			if err == nil && problems {
				return errBadTraces
			}
			return err
		},
	}
}

func printTrace(p printer, t *contracts.Trace) {
	facts := []string{"outcome " + string(t.Outcome), count(len(t.Events), "event")}
	if t.Skill != "" {
		facts = append([]string{"skill " + t.Skill}, facts...)
	}
	if t.Usage != (contracts.Usage{}) {
		facts = append(facts, count(int(t.Usage.InputTokens), "input token"), count(int(t.Usage.OutputTokens), "output token"))
	}
	p.linef("%s  (%s)", t.ID, strings.Join(facts, ", "))
	for i, e := range t.Events {
		if e.Kind != contracts.EventTool {
			p.linef("%4d  %-9s  %s", i, e.Kind, eventExcerpt(e.Text))
			continue
		}
		p.linef("%4d  %-9s  %s", i, e.Kind, eventExcerpt(e.Name+" "+string(e.Args)))
		p.linef("%17s%s", "", eventExcerpt(callStatus(e)+" "+e.Result))
	}
	p.linef("")
}

func callStatus(e contracts.Event) string {
	switch {
	case e.Unfinished:
		return "[unfinished]"
	case e.Denied:
		return "[denied]"
	case e.Error:
		return "[error]"
	default:
		return "[ok]"
	}
}

// eventExcerpt returns the beginning of text, on one line.
func eventExcerpt(text string) string {
	const width = 120
	var line []rune
	for word := range strings.FieldsSeq(text) {
		if line = append(append(line, ' '), []rune(word)...); len(line) > 1+width {
			return string(line[1:width]) + "…"
		}
	}
	return strings.TrimPrefix(string(line), " ")
}
