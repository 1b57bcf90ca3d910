package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/hook"
)

// sessionIdle is how long a hook's session must have been quiet to count as over.
const sessionIdle = 12 * time.Hour

func newFlush() *cobra.Command {
	idle := sessionIdle
	cmd := &cobra.Command{
		Use:   "flush",
		Short: "Publish the traces that hooks have recorded",
		Long: `A hook never opens the store, so the traces that it records wait in a spool. Flush
publishes them, and each skill learns from its runs. "build" and "traces publish"
also flush the skill that they work on.`,
		Example: "  skillwright traces flush\n  skillwright traces flush --idle 30m",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var results []*client.Result
			if err := onNode(cmd, func(ctx context.Context, n node) error {
				flushed, err := flushSpool(ctx, cmd, n, idle, "")
				results = append(results, flushed...)
				return err
			}); err != nil {
				return err
			}
			return emit(cmd, map[string]any{"skills": results}, func(p printer) {
				for _, r := range results {
					p.linef("%s: %s", r.Skill, count(r.New, "new trace"))
					printOutcome(p, r)
				}
				if len(results) == 0 {
					p.linef("no trace is waiting")
				}
			})
		},
	}
	cmd.Flags().DurationVar(&idle, "idle", idle, "end the sessions that have had no event for this long")
	return cmd
}

// flushSpool publishes the spooled traces of one stored skill or, for "", of all. A file is removed once its trace is archived.
func flushSpool(ctx context.Context, cmd *cobra.Command, n node, idle time.Duration, only contracts.SkillKey) ([]*client.Result, error) {
	if err := hook.Sweep(n.home, idle); err != nil {
		return nil, err
	}
	spooled, err := hook.Spooled(n.home)
	if err != nil {
		return nil, err
	}
	var results []*client.Result
	for _, key := range slices.Sorted(maps.Keys(spooled)) {
		identity, err := n.store.Find(ctx, string(key))
		if _, unknown := errors.AsType[*contracts.SkillError](err); unknown && only == "" {
			progress(cmd).linef("keeping %s: %v", count(len(spooled[key]), "trace"), err)
			continue
		} else if unknown || err == nil && only != "" && identity.Key() != only {
			continue
		} else if err != nil {
			return results, err
		}
		traces, err := gather(cmd, spooled[key], func(*contracts.Trace) bool { return true })
		if err != nil || traces.problems {
			progress(cmd).linef("keeping %s of %s until all can be read", count(len(spooled[key]), "file"), identity.Name)
			continue
		}
		working(cmd, "learning from %s of %s", count(traces.read, "trace"), identity.Name)
		result, err := n.publish(ctx, &client.Request{Skill: identity, Traces: &traces.set})
		if err == nil {
			err = build.Shelve(ctx, n.store, n.home, result.Skill)
		}
		if err != nil {
			return results, err
		}
		results = append(results, result)
		for _, file := range spooled[key] {
			if err := os.RemoveAll(file); err != nil {
				return results, err
			}
		}
	}
	return results, nil
}
