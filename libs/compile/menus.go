package compile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
	"github.com/skillwright/skillwright/libs/mine"
	"github.com/skillwright/skillwright/libs/program"
	"github.com/skillwright/skillwright/libs/rule"
)

// A menu needs minMenuCalls sampled calls, minOwnCalls of them of the write itself, and none against
// it. A flag needs the chance to be under flagChance that they all chose records which have it.
const (
	minMenuCalls = 12
	minOwnCalls  = 3
	flagChance   = 0.001
)

// menus returns the menus of a write's open arguments: of one that is chosen among
// the records which its key's look-up lists, and of one that replaces each of those.
func (b *builder) menus(c *call) map[string]contracts.Menu {
	found := map[string]contracts.Menu{}
	if c.Shell || b.isRead(c.Op) {
		return found
	}
	try := func(key func(read string) []contracts.Menu) {
		for _, param := range b.params(c.Command) {
			_, settled := c.given[param.Name]
			if _, has := found[param.Name]; settled || has || !param.Required {
				continue
			}
			if m, ok := b.menuOf(c.Name, param, found, key); ok {
				found[param.Name] = m
			}
		}
	}
	try(func(read string) (keys []contracts.Menu) {
		for _, r := range b.rulesOn(c.Command, contracts.RuleBefore) {
			if r.Key != nil && !r.Key.Listed && r.Needs[0].Operation == read && c.given[r.Key.Arg] != "" {
				keys = append(keys, contracts.Menu{Key: r.Key.Earlier(), Var: r.Key.Arg})
			}
		}
		return keys
	})
	direct := maps.Clone(found)
	try(func(read string) (keys []contracts.Menu) {
		for _, name := range slices.Sorted(maps.Keys(direct)) {
			records, _ := menu.Split(direct[name].Path)
			for _, key := range b.params(b.command(read)) {
				for _, f := range key.Among {
					if in, via := menu.Split(f.Path); f.Operation == direct[name].Operation && in == records {
						keys = append(keys, contracts.Menu{Key: key.Name, Var: name, Via: via})
					}
				}
			}
		}
		return keys
	})
	// Another list may run parallel to one that a menu gives, and could not be kept in step with it.
	if lists := slices.DeleteFunc(slices.Clone(b.params(c.Command)), func(p mine.Param) bool { return p.Type != contracts.TypeArray || found[p.Name].Via != "" }); len(lists) > 1 {
		return nil
	}
	return found
}

// menuOf returns the first menu that every write with such an argument has kept to. keys gives the ways to select a read's result.
func (b *builder) menuOf(op string, param mine.Param, known map[string]contracts.Menu, keys func(read string) []contracts.Menu) (contracts.Menu, bool) {
	for _, f := range param.Among {
		if records, id := menu.Split(f.Path); id == "*" || strings.IndexByte(records, '*') != len(records)-1 || records == "" {
			continue
		}
		for _, m := range keys(f.Operation) {
			m.Operation, m.Path = f.Operation, f.Path
			own := slices.DeleteFunc(b.instances(op, argsOf), func(at instance) bool { return at.scene(known).Slots(&m) == nil })
			if picks := b.picks(param.Name, &m, known); picks != nil && len(own) >= minOwnCalls {
				m.Flag = b.flagOf(picks)
				return m, true
			}
		}
	}
	return contracts.Menu{}, false
}

// A pick is a record that a sampled call chose, and those that it had to choose from.
type pick struct {
	chosen *menu.Option
	among  []menu.Option
}

// picks returns what the sampled writes chose from a menu, or nil if they do not bear it out.
func (b *builder) picks(param string, m *contracts.Menu, known map[string]contracts.Menu) (all []pick) {
	instances, shown := b.takers(param), 0
	for _, at := range instances {
		slots, values := at.scene(known).Slots(m), menu.Values(at.args[param])
		if slots == nil {
			continue
		}
		if shown++; m.Via != "" && len(slots) != len(values) || m.Via == "" && !slots[0].CanGive(values) {
			return nil
		}
		for i, value := range values {
			slot := slots[min(i, len(slots)-1)]
			switch chosen := slot.Find(value); {
			case chosen != nil:
				all = append(all, pick{chosen, slot.Options})
			case slot.Replaces == nil || !guard.Equal(slot.Replaces.Value, value): // To keep a record is no replacement.
				return nil
			}
		}
	}
	if shown < minMenuCalls || !program.IsUsual(shown, len(instances)) {
		return nil
	}
	return all
}

// takers returns the sampled calls of all the writes that have some argument.
func (b *builder) takers(param string) (all []instance) {
	for _, op := range slices.Sorted(maps.Keys(b.lessons.Ops)) {
		if !b.isRead(b.command(op).Op) && slices.ContainsFunc(b.lessons.Ops[op].Params, func(p mine.Param) bool { return p.Name == param }) {
			all = append(all, b.instances(op, argsOf)...)
		}
	}
	return slices.DeleteFunc(all, func(at instance) bool { return at.outdated || at.args[param] == nil })
}

// scene returns what was known at an instance, whose arguments stand for variables.
func (at instance) scene(menus map[string]contracts.Menu) menu.Scene {
	return menu.Scene{
		Variable: func(name string) (*contracts.Menu, guard.Value) { return new(menus[name]), at.args[name] },
		Result: func(op, arg, value string) string {
			for _, call := range slices.Backward(at.before) {
				if call.Op == op && rule.KeyOf(string(call.Args), arg) == value {
					return call.Result
				}
			}
			return ""
		},
	}
}

// flagOf returns a field that the skill speaks of, and that was true in every chosen record and not by chance, or "".
func (b *builder) flagOf(picks []pick) string {
	for name := range picks[0].chosen.Record.ForEach {
		lacks := func(o menu.Option) bool { return o.Record.Get(gjson.Escape(name.Str)).Type != gjson.True }
		if !b.setting.Mentions(name.Str) || slices.ContainsFunc(picks, func(p pick) bool { return lacks(*p.chosen) }) {
			continue
		}
		chance := 1.0
		for _, p := range picks {
			chance *= float64(len(slices.DeleteFunc(slices.Clone(p.among), lacks))) / float64(len(p.among))
		}
		if chance < flagChance {
			return name.Str
		}
	}
	return ""
}

// pickAll lays out the choice of each argument that has a menu. If nothing on one suits, the call is refused.
func (b *builder) pickAll(p path, at place, c *call) (out outcome) {
	for _, replaces := range []bool{false, true} {
		for _, param := range slices.Sorted(maps.Keys(c.menus)) {
			if (c.menus[param].Via != "") != replaces {
				continue
			}
			if replaces {
				var failed path
				p, failed = b.fetchOptions(p, at, c, param)
				out.failed = out.failed.join(failed)
			}
			first := len(b.states)
			p = b.choose(p, at.sub(param), c, param)
			for _, s := range b.states[first:] {
				if s.Kind == contracts.StateModel {
					none := &contracts.Edge{If: fmt.Sprintf("empty(%s)", c.given[param])}
					s.edges = slices.Insert(s.edges, 0, none)
					refused := p
					refused.exits = []*string{&none.To}
					out.refused = out.refused.join(refused)
				}
			}
		}
	}
	out.succeeded = p
	return out
}
