package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/services/assetbank"
	"github.com/skillwright/skillwright/services/compiler"
	"github.com/skillwright/skillwright/services/replayer"
	"github.com/skillwright/skillwright/services/validator"
)

// home returns the folder that holds all state. It may not exist yet.
func home() (string, error) {
	if dir := os.Getenv("SKILLWRIGHT_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "skillwright"), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: set SKILLWRIGHT_HOME to a folder for Skillwright's state", err)
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "skillwright"), nil
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local")), "skillwright"), nil
	default:
		return filepath.Join(user, ".local", "share", "skillwright"), nil
	}
}

// A node is a command's place on the bus.
type node struct {
	home  string
	bus   *bus.Bus
	store *store.Store
}

// onNode calls work with the services running. If the connection is lost, it calls work again.
func onNode(cmd *cobra.Command, work func(context.Context, node) error) error {
	dir, err := home()
	if err != nil {
		return err
	}
	level, err := zerolog.ParseLevel(cmp.Or(os.Getenv("SKILLWRIGHT_LOG"), "disabled"))
	if err != nil {
		return errors.New("SKILLWRIGHT_LOG must be trace, debug, info, warn or error")
	}
	config := bus.Config{
		URL: os.Getenv("SKILLWRIGHT_NATS_URL"),
		Dir: filepath.Join(dir, "bus"),
		Log: zerolog.New(zerolog.SyncWriter(cmd.ErrOrStderr())).Level(level).With().Timestamp().Logger(),
	}
	err = bus.Run(cmd.Context(), config, func(ctx context.Context, b *bus.Bus) error {
		st, err := store.Open(ctx, b)
		if err != nil {
			return err
		}
		return node{dir, b, st}.run(ctx, work)
	})
	if err != nil && cmd.Context().Err() != nil {
		return errInterrupted
	}
	return err
}

var errInterrupted = errors.New("interrupted")

func (n node) run(ctx context.Context, work func(context.Context, node) error) error {
	if n.bus.Guest() {
		return work(ctx, n)
	}
	handlers := slices.Concat(
		compiler.Handlers(n.bus, n.store),
		validator.Handlers(n.store),
		replayer.Handlers(n.store),
		assetbank.Handlers(n.store, n.home),
	)
	return n.bus.ServeWhile(ctx, handlers, func(ctx context.Context) error { return work(ctx, n) })
}
