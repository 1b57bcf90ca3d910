package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/guardrail"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/settings"
	"github.com/skillwright/skillwright/libs/skill"
)

// described returns a completion whose description is on one line.
func described(value, description string) cobra.Completion {
	return cobra.CompletionWithDesc(value, eventExcerpt(description))
}

// storedByRef returns the stored skills, each by its name or, if it shares that, by its key.
func storedByRef() (map[string]build.Stored, error) {
	dir, err := home()
	if err != nil {
		return nil, err
	}
	stored, err := build.List(dir)
	namesakes := make(map[string]int)
	for _, s := range stored {
		namesakes[s.Name]++
	}
	refs := make(map[string]build.Stored)
	for _, s := range stored {
		if namesakes[s.Name] == 1 {
			refs[s.Name] = s
		} else {
			refs[string(s.Key())] = s
		}
	}
	return refs, err
}

func storedSkills(*cobra.Command, []string, string) (all []cobra.Completion, _ error) {
	stored, err := storedByRef()
	for ref, s := range stored {
		all = append(all, described(ref, s.Origin))
	}
	slices.Sort(all)
	return all, err
}

// storedBuilds lists the stored skills and, after an @, the versions of one.
func storedBuilds(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, error) {
	at := strings.LastIndexByte(typed, '@')
	if at <= 0 {
		return storedSkills(cmd, args, typed)
	}
	all, err := storedVersions(cmd, []string{typed[:at]}, "")
	for i := range all {
		all[i] = typed[:at+1] + all[i]
	}
	return all, err
}

func storedVersions(_ *cobra.Command, args []string, _ string) (all []cobra.Completion, _ error) {
	stored, err := storedByRef()
	s, ok := stored[args[0]]
	if !ok {
		return nil, err
	}
	versions, err := s.Versions()
	for _, v := range versions {
		if v == s.Version {
			all = append(all, described(v.Short(), "current"))
		} else {
			all = append(all, v.Short())
		}
	}
	return all, err
}

func inputNames(_ *cobra.Command, args []string, _ string) (all []cobra.Completion, _ error) {
	dir, err := home()
	if err != nil || len(args) == 0 {
		return nil, err
	}
	b, err := build.Open(dir, args[0])
	if err != nil {
		return nil, err
	}
	for _, v := range b.Machine.Variables {
		if v.Input != "" {
			all = append(all, described(v.Input+"=", string(v.Type)))
		}
	}
	return all, nil
}

func viewedStates(_ *cobra.Command, args []string, _ string) (all []cobra.Completion, _ error) {
	if len(args) == 0 {
		return nil, nil
	}
	_, spec, err := openViewed(args[0], true)
	if err != nil {
		return nil, err
	}
	for _, s := range spec.States {
		if len(s.Clauses) > 0 {
			all = append(all, described(s.ID, string(s.Kind)))
		}
	}
	return all, nil
}

func viewedEntries(_ *cobra.Command, args []string, _ string) (all []cobra.Completion, _ error) {
	if len(args) == 0 {
		return nil, nil
	}
	bundle, _, err := openViewed(args[0], false)
	for _, f := range bundle.Files {
		if skill.IsMarkdown(f.Path) {
			all = append(all, f.Path)
		}
	}
	return all, err
}

func starterNames(*cobra.Command, []string, string) (all []cobra.Completion, _ error) {
	for _, s := range guardrail.Starters() {
		all = append(all, described(s.Name, guardrail.Purpose(s.Guardrail)))
	}
	return all, nil
}

func clientNames(*cobra.Command, []string, string) (all []cobra.Completion, _ error) {
	for _, c := range settings.Clients() {
		all = append(all, described(c.Name, c.Title))
	}
	return all, nil
}

// storePatience is how long a key press may wait for the store.
const storePatience = 3 * time.Second

// fromStore lists what only the store knows. It runs no service, and makes no store where there is none.
func fromStore(list func(context.Context, node) ([]cobra.Completion, error)) lister {
	return func(cmd *cobra.Command, _ []string, _ string) (all []cobra.Completion, _ error) {
		config, err := busConfig(cmd.ErrOrStderr(), zerolog.Disabled)
		if err == nil && config.URL == "" {
			_, err = os.Stat(config.Dir)
		}
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), storePatience)
		defer cancel()
		cmd.SetContext(ctx)
		err = connect(cmd, config, func(ctx context.Context, n node) (err error) {
			all, err = list(ctx, n)
			return err
		})
		return all, err
	}
}

// runIDs lists the runs, the latest first.
func runIDs(ctx context.Context, n node) (all []cobra.Completion, _ error) {
	runs, err := journal.Connect(ctx, n.bus)
	if err != nil {
		return nil, err
	}
	entries, err := runs.List(ctx)
	for _, e := range slices.Backward(entries) {
		all = append(all, described(string(e.Run), fmt.Sprintf("%s, %s", e.Status.Name, phaseText(e.Status.Phase))))
	}
	return all, err
}

func assetNames(ctx context.Context, n node) (all []cobra.Completion, _ error) {
	index, err := n.bank.Index(ctx)
	if err != nil {
		return nil, err
	}
	for e := range index.All() {
		all = append(all, e.Contract.Name)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func letterNumbers(ctx context.Context, n node) (all []cobra.Completion, _ error) {
	dead, err := n.bus.DeadLetters(ctx)
	if err != nil {
		return nil, err
	}
	for l, err := range dead.All(ctx) {
		if err != nil {
			return all, err
		}
		all = append(all, described(strconv.FormatUint(l.Number, 10), l.Service+": "+l.Reason))
	}
	return all, nil
}
