package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/eval"
)

// completers says what a shell offers for each placeholder. The help names every argument and every
// flag's value by one, so what it says and what is completed cannot differ.
func completers() map[string]cobra.CompletionFunc {
	files := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	return map[string]cobra.CompletionFunc{
		"PATH": files, "FILE": files, "SKILL": files, "TRACES": files, "DIFF": files,
		"DIR": cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),

		"NAME":       offer(storedSkills, cobra.ShellCompDirectiveNoFileComp),
		"BUILD":      offer(storedBuilds, cobra.ShellCompDirectiveDefault), // With no match, the shell turns to files.
		"VERSION":    offer(storedVersions, cobra.ShellCompDirectiveNoFileComp),
		"NAME=VALUE": offer(inputNames, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
		"STATE":      offer(viewedStates, cobra.ShellCompDirectiveNoFileComp),
		"ENTRY":      offer(viewedEntries, cobra.ShellCompDirectiveNoFileComp),
		"RUN":        offer(fromStore(runIDs), cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveKeepOrder),
		"ASSET":      offer(fromStore(assetNames), cobra.ShellCompDirectiveNoFileComp),
		"NUMBER":     offer(fromStore(letterNumbers), cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveKeepOrder),
		"STARTER":    offer(starterNames, cobra.ShellCompDirectiveNoFileComp),
		"CLIENT":     offer(clientNames, cobra.ShellCompDirectiveNoFileComp),

		"PROVIDER/NAME": offer(fixed("openai/", "anthropic/", "claude", "codex"), cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
		"FORMAT":        offer(fixed("text", "json", "sarif", "junit"), cobra.ShellCompDirectiveNoFileComp),
		"KIND":          offer(fixed(contracts.AssetProgram, contracts.AssetOperation, contracts.AssetSkeleton), cobra.ShellCompDirectiveNoFileComp),
		"ARMS":          offer(listOf(eval.Arms()), cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
	}
}

// A lister returns the values that may follow some arguments, each with a description after a tab if it has one.
type lister func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, error)

// offer completes with the values that begin as typed. An error is left for the command itself to report.
func offer(list lister, directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) (fitting []cobra.Completion, _ cobra.ShellCompDirective) {
		all, err := list(cmd, args, typed)
		if err != nil {
			cobra.CompDebugln(err.Error(), false)
		}
		for _, c := range all {
			if strings.HasPrefix(c, typed) {
				fitting = append(fitting, printable(c))
			}
		}
		return fitting, directive
	}
}

func fixed[S ~string](values ...S) lister {
	return func(*cobra.Command, []string, string) (all []cobra.Completion, _ error) {
		for _, v := range values {
			all = append(all, string(v))
		}
		return all, nil
	}
}

// listOf continues a list that has commas between its values.
func listOf[S ~string](values []S) lister {
	return func(_ *cobra.Command, _ []string, typed string) (all []cobra.Completion, _ error) {
		head := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, v := range values {
			if !slices.Contains(strings.Split(head, ","), string(v)) {
				all = append(all, head+string(v))
			}
		}
		return all, nil
	}
}

// addCompletion has a command, and those under it, complete their arguments and flags. It is called only when a shell asks.
func addCompletion(cmd *cobra.Command, known map[string]cobra.CompletionFunc) {
	completer := func(placeholder string) cobra.CompletionFunc {
		if complete, ok := known[placeholder]; ok {
			return complete
		}
		return cobra.NoFileCompletions
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		placeholder, usage := pflag.UnquoteUsage(f)
		f.Usage = usage // The shell shows it as it stands.
		if f.NoOptDefVal == "" {
			_ = cmd.RegisterFlagCompletionFunc(f.Name, completer(placeholder)) // The flag exists, and has none yet.
		}
	})
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return completer(nextPlaceholder(cmd, len(args)))(cmd, args, typed)
		}
	}
	for _, sub := range cmd.Commands() {
		addCompletion(sub, known)
	}
}

// nextPlaceholder returns that of the argument which follows some others, or "".
func nextPlaceholder(cmd *cobra.Command, given int) string {
	names, repeats := placeholders(cmd)
	switch {
	case given < len(names):
		return names[given]
	case repeats:
		return names[len(names)-1]
	case cmd.Flags().Changed("traces"): // It takes the arguments that follow it.
		return "PATH"
	}
	return ""
}

// placeholders reads a command's arguments from the first form in its usage line, and reports whether the last may be repeated.
func placeholders(cmd *cobra.Command) (names []string, repeats bool) {
	for _, word := range strings.Fields(cmd.Use)[1:] {
		if word = strings.Trim(word, "[]{}"); word == "|" || strings.HasPrefix(word, "-") {
			break
		}
		word, repeats = strings.CutSuffix(word, "...")
		word, _, _ = strings.Cut(word, "|")
		names = append(names, word)
	}
	return names, repeats
}
