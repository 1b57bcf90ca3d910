package menu

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/operation"
)

// Outline returns the gist of a result that is a record: its plain fields, and the titles and
// ids of the records that it lists. It returns "" for any other result, and for one that lists none.
func Outline(result string) string {
	record := operation.Record(result)
	if !record.IsObject() {
		return ""
	}
	var parts []string
	lists := false
	for key, v := range record.ForEach {
		var shown []string
		for _, inner := range v.ForEach {
			switch lists = lists || inner.IsObject(); {
			case inner.IsObject():
				shown = append(shown, heading(inner))
			case !v.IsObject():
				shown = append(shown, excerpt.Start(inner.String(), maxTrait))
			}
		}
		if shown = slices.DeleteFunc(shown, func(text string) bool { return text == "" }); len(shown) > 0 {
			parts = append(parts, key.Str+": "+strings.Join(shown, ", "))
		}
	}
	if !lists {
		return ""
	}
	return strings.Join(parts, "; ")
}

// heading returns the title of a record, and its first id.
func heading(record gjson.Result) string {
	for key, v := range record.ForEach {
		if operation.NamesID(key.Str) && v.Type != gjson.JSON {
			return strings.TrimSpace(title(record) + " (" + trait{key.Str, v}.String() + ")")
		}
	}
	return title(record)
}
