package tools

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, c Config) *Box {
	t.Helper()
	b, err := Open(t.Context(), c)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return b
}

func isNotSent(err error) bool { return errors.As(err, new(*NotSentError)) }

// An exchange is a call and its result, in which … stands for any text, and a failure starts with "failed: ".
type exchange struct{ tool, args, want string }

func converse(t *testing.T, b *Box, exchanges []exchange) {
	t.Helper()
	for _, e := range exchanges {
		result, err := b.Call(t.Context(), e.tool, jsontext.Value(e.args))
		got := result.Text
		if result.Failed {
			got = "failed: " + got
		}
		want := regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(e.want), "…", ".*") + "$")
		if err != nil || !want.MatchString(got) || result.Failed != strings.HasPrefix(e.want, "failed: ") || len(got) > maxOutput+100 {
			t.Errorf("%s %.200s\n got %.400q, %v\nwant %q", e.tool, e.args, got, err, e.want)
		}
	}
}

func TestBuiltinsAreListedInOrderWithSchemas(t *testing.T) {
	var names []string
	for _, tool := range open(t, Config{}).List() {
		if names = append(names, tool.Name); !tool.Schema.IsValid() || !tool.Local {
			t.Errorf("%+v", tool)
		}
	}
	if got, want := strings.Join(names, " "), "edit glob grep list read shell write"; got != want {
		t.Errorf("List gave %s, want %s", got, want)
	}
}

func TestCallsThatNeverBegin(t *testing.T) {
	b := open(t, Config{})
	if _, err := b.Call(t.Context(), "teleport", nil); !isNotSent(err) {
		t.Errorf("an unknown tool gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.Call(ctx, "list", nil); !isNotSent(err) || !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}
