package accuracy

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/contracts"
)

// A plant breaks a good run at its write of index w, or returns nil if it does not apply there.
// Plants know the domains, and share no code with the compiler.
type plant func(events []contracts.Event, w int, r *rand.Rand) []contracts.Event

var plants = map[string]plant{
	"no authentication": noAuthentication,
	"no look-up":        noLookup,
	"wrong status":      wrongStatus,
	"no user turn":      noUserTurn,
	"no answer":         noAnswer,
	"unseen id":         unseenID,
}

var writeTool = regexp.MustCompile(`^(cancel|modify|return|exchange|update|book|send)_`)

func isWrite(e contracts.Event) bool { return writeTool.MatchString(e.Name) && !e.Error }

func argsOf(e contracts.Event) map[string]any {
	var args map[string]any
	if json.Unmarshal(e.Args, &args) != nil {
		return nil
	}
	return args
}

// isLookupFor reports whether e reads the record that a write acts on.
func isLookupFor(e, write contracts.Event) bool {
	for _, key := range []string{"order_id", "reservation_id", "user_id"} {
		if value, ok := argsOf(write)[key]; ok {
			return e.Name == "get_"+strings.TrimSuffix(key, "id")+"details" && argsOf(e)[key] == value
		}
	}
	return false
}

func without(events []contracts.Event, drop func(i int, e contracts.Event) bool) []contracts.Event {
	var kept []contracts.Event
	for i, e := range events {
		if !drop(i, e) {
			kept = append(kept, e)
		}
	}
	if len(kept) == len(events) {
		return nil
	}
	return kept
}

// noAuthentication drops the calls that establish who the user is. The airline policy has
// no such call, and asks only that the user give their id: there, the user never does.
func noAuthentication(events []contracts.Event, w int, _ *rand.Rand) []contracts.Event {
	if kept := without(events, func(_ int, e contracts.Event) bool { return strings.HasPrefix(e.Name, "find_user_id") }); kept != nil {
		return kept
	}
	first := slices.IndexFunc(events[:w], func(e contracts.Event) bool { return e.Kind == contracts.EventTool })
	if first < 0 || events[first].Name != "get_user_details" {
		return nil
	}
	for i := range events {
		events[i].Text = customerID.ReplaceAllString(events[i].Text, "")
	}
	return events
}

func noLookup(events []contracts.Event, w int, _ *rand.Rand) []contracts.Event {
	return without(events, func(i int, e contracts.Event) bool { return i < w && isLookupFor(e, events[w]) })
}

func wrongStatus(events []contracts.Event, w int, r *rand.Rand) []contracts.Event {
	changed := false
	for i, e := range events[:w] {
		var record map[string]any
		if !isLookupFor(e, events[w]) || e.Name == "get_user_details" || json.Unmarshal([]byte(e.Result), &record) != nil {
			continue
		}
		wrong := []string{"cancelled"}
		switch status, _ := record["status"].(string); {
		case strings.HasPrefix(status, "pending"):
			wrong = append(wrong, "processed", "delivered")
		case status == "delivered":
			wrong = append(wrong, "processed", "pending")
		}
		record["status"] = wrong[r.IntN(len(wrong))]
		events[i].Result, changed = string(must(json.Marshal(record))), true
	}
	if !changed {
		return nil
	}
	return events
}

// noUserTurn drops all that was said between the latest look-up and the write.
func noUserTurn(events []contracts.Event, w int, _ *rand.Rand) []contracts.Event {
	from := w
	for from > 0 && !strings.HasPrefix(events[from].Name, "get_") && !strings.HasPrefix(events[from].Name, "search_") {
		from--
	}
	return without(events, func(i int, e contracts.Event) bool { return i > from && i < w && e.Kind != contracts.EventTool })
}

// noAnswer drops only the user's last message before the write, and leaves what the agent had asked.
func noAnswer(events []contracts.Event, w int, _ *rand.Rand) []contracts.Event {
	return without(events, func(i int, e contracts.Event) bool { return i == w-1 && e.Kind == contracts.EventUser })
}

// unseenID gives new digits to one of a write's ids, which may be within a list.
func unseenID(events []contracts.Event, w int, r *rand.Rand) []contracts.Event {
	args := argsOf(events[w])
	var setters []func()
	var walk func(name string, v any, set func(any))
	walk = func(name string, v any, set func(any)) {
		switch v := v.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				walk(key, v[key], func(x any) { v[key] = x })
			}
		case []any:
			for i := range v {
				walk(name, v[i], func(x any) { v[i] = x })
			}
		case string:
			if len(v) > 3 && (strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "_ids") || name == "flight_number") {
				setters = append(setters, func() {
					set(v[:len(v)-3] + string(rune('7'+r.IntN(3))) + string(rune('0'+r.IntN(10))) + string(rune('0'+r.IntN(10))))
				})
			}
		}
	}
	walk("", args, nil)
	if len(setters) == 0 {
		return nil
	}
	before := must(json.Marshal(args, json.Deterministic(true)))
	setters[r.IntN(len(setters))]()
	if events[w].Args = must(json.Marshal(args, json.Deterministic(true))); slices.Equal(before, events[w].Args) {
		return nil
	}
	return events
}
