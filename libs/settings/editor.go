package settings

import (
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// An editor knows where the hooks are in a client's document, and which of them are ours.
type editor struct {
	doc    *document
	client Client
	binary string
}

// install leaves one entry of ours, which runs command, under each of the client's events, and none elsewhere.
func (e editor) install(command string) error {
	top := e.doc.top()
	if _, ok := top.member("version"); e.client.flat && !ok {
		if _, err := top.add("version", 1); err != nil {
			return err
		}
	}
	hooks, err := container(top, "hooks", '{')
	if err != nil {
		return err
	}
	var current []hujson.ValueTrimmed
	for _, event := range e.client.events {
		entries, err := container(hooks, event, '[')
		if err != nil {
			return err
		}
		entry, err := e.place(entries, command)
		if err != nil {
			return err
		}
		current = append(current, entry.value.Value)
	}
	e.prune(hooks, current)
	return nil
}

// container returns the object or array of that name in parent, and adds it if it is missing.
func container(parent node, name string, kind hujson.Kind) (node, error) {
	noun, blank := "an object", any(struct{}{})
	if kind == '[' {
		noun, blank = "a list", []any{}
	}
	n, ok := parent.member(name)
	if !ok {
		return parent.add(name, blank)
	}
	if n.kind() != kind {
		return node{}, parent.doc.fault(n.value, fmt.Sprintf("%q is not %s", name, noun))
	}
	return n, nil
}

// place puts our entry into an event's list. It takes the place of an earlier one,
// because Codex ties its trust in each hook, the user's too, to the hook's position.
func (e editor) place(entries node, command string) (node, error) {
	children := entries.children()
	if i := slices.IndexFunc(children, e.owns); i >= 0 {
		return children[i], children[i].set(e.client.entry(command))
	}
	return entries.add("", e.client.entry(command))
}

// uninstall removes our handlers, and each container that this leaves empty.
func (e editor) uninstall() {
	top := e.doc.top()
	if hooks, ok := top.member("hooks"); ok && e.prune(hooks, nil) && hooks.empty() {
		top.removeFunc(func(n node) bool { return n.value == hooks.value })
	}
}

// prune removes our handlers outside the entries to keep, with the groups and events
// that this leaves empty. It reports whether an event was removed.
func (e editor) prune(hooks node, keep []hujson.ValueTrimmed) bool {
	stale := func(entry node) bool {
		if entry.kind() != '{' || slices.Contains(keep, entry.value.Value) {
			return false
		}
		if handlers, ok := entry.member("hooks"); ok {
			return handlers.removeFunc(e.ours) && handlers.empty()
		}
		return e.ours(entry)
	}
	return hooks.removeFunc(func(entries node) bool { return entries.removeFunc(stale) && entries.empty() })
}

// owns reports whether an entry of an event's list holds our handler and no other.
func (e editor) owns(entry node) bool {
	if group, ok := entry.member("hooks"); ok {
		handlers := group.children()
		return len(handlers) == 1 && e.ours(handlers[0])
	}
	return e.ours(entry)
}

func (e editor) ours(handler node) bool {
	command, ok := handler.member("command")
	return ok && runsHook(text(*command.value), e.binary)
}

// vacant reports whether the document says nothing: it holds no comment, and at most the version of its format.
func (e editor) vacant() bool {
	top := e.doc.top()
	settings := len(top.children())
	if _, ok := top.member("version"); ok && e.client.flat {
		settings--
	}
	return settings == 0 && e.doc.root.IsStandard()
}
