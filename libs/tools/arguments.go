package tools

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// pathNames are what clients call the file or folder that a tool works on.
var pathNames = []string{"file_path", "filePath", "path", "notebook_path", "target_file"}

// oldNames are what they call the text that an edit replaces.
var oldNames = []string{"old_string", "oldString", "old_str"}

// arguments is the JSON object of a call.
type arguments gjson.Result

// get returns the argument that has one of some names. Of several it takes the
// first in the object, as operation.Parse does, so that what runs is what the rules saw.
func (a arguments) get(names ...string) gjson.Result {
	for key, value := range gjson.Result(a).ForEach {
		if slices.Contains(names, key.Str) {
			return value
		}
	}
	return gjson.Result{}
}

// text returns a string that the call must have.
func (a arguments) text(names ...string) (string, error) {
	value := a.get(names...)
	if value.Type != gjson.String {
		return "", fmt.Errorf("%s is required, and must be a string", names[0])
	}
	return value.Str, nil
}
