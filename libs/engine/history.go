package engine

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

// minRepeat is the length up to which a result is shown again, and not referred to.
const minRepeat = 100

// history writes the first n events of the run.
func (r *Run) history(b *strings.Builder, n, room int) {
	b.WriteString("# The run so far\n")
	latest := map[string]string{}
	r.narrate(b, n, room, func(e contracts.Event) string {
		result := resultOf(&e, room)
		if result == latest[callOf(&e)] && len(result) > minRepeat {
			return "the same as before"
		}
		latest[callOf(&e)] = result
		return result
	})
}

// narrate writes the first n events and the refusals between them. It leaves out a successful call for which result gives "".
func (r *Run) narrate(b *strings.Builder, n, room int, result func(contracts.Event) string) {
	for i := range n + 1 {
		if note, ok := r.notes[i]; ok {
			fmt.Fprintf(b, "\nRefused: %s\n", note)
		}
		if i == n {
			break
		}
		switch e := r.seen(i); {
		case e.Kind == contracts.EventUser:
			fmt.Fprintf(b, "\nUser: %s\n", e.Text)
		case e.Kind == contracts.EventAssistant:
			fmt.Fprintf(b, "\nYou: %s\n", e.Text)
		case e.Error:
			fmt.Fprintf(b, "\nCall: %s %s\nIt failed: %s\n", e.Name, clip(string(e.Args), room), clip(e.Result, room))
		default:
			writeCall(b, &e, result(e), room)
		}
	}
	b.WriteString("\n")
}

func writeCall(b *strings.Builder, e *contracts.Event, result string, room int) {
	if result != "" {
		fmt.Fprintf(b, "\nCall: %s %s\nResult: %s\n", e.Name, clip(string(e.Args), room), result)
	}
}

func resultOf(e *contracts.Event, room int) string {
	return cmp.Or(clip(compact(e.Result), room), "(no output)")
}

func callOf(e *contracts.Event) string { return e.Name + string(e.Args) }

// compact takes the spaces out of one line of JSON, which saves a fifth of its tokens. Lines may be a file's, and stay.
func compact(text string) string {
	if value := jsontext.Value(text); !strings.Contains(text, "\n") && value.Compact() == nil {
		return string(value)
	}
	return text
}

// clip cuts the middle out of a long text, since a command ends with its summary.
func clip(text string, room int) string {
	if len(text) <= room {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:room/2], len(text)-room, text[len(text)-room/2:]), "")
}
