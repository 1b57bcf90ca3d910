package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// stamped is set with -ldflags=-X=main.stamped=VERSION by a build that sees neither git nor a module's version.
var stamped string

// version returns the tag or the commit that the go command has recorded, or "(devel)" if it knew of none.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && stamped == "" {
		return info.Main.Version
	}
	return stamped
}

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of Skillwright",
		Long: `Version prints the release, or else the date and the commit, that this program was built from.
For the versions of a skill, see "versions".`,
		Example: "  skillwright version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			account := struct {
				Version  string `json:"version"`
				Go       string `json:"go"`
				Platform string `json:"platform"`
			}{cmd.Root().Version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			return emit(cmd, account, func(p printer) { p.linef("skillwright version %s", account.Version) })
		},
	}
}
