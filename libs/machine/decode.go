package machine

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/efsm"
	"github.com/skillwright/skillwright/libs/jsonfile"
)

// Decode reads a machine file, in our format or in efsm-v1. A fault at a known line is a *jsonfile.Error.
func Decode(data []byte) (*contracts.Machine, error) {
	data, err := jsonfile.Read(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	switch format := gjson.GetBytes(data, "format"); format.Str {
	case contracts.MachineFormat:
		spec := new(contracts.Machine)
		if err := jsonfile.Unmarshal(data, spec, json.RejectUnknownMembers(true)); err != nil {
			return nil, err
		}
		return spec, nil
	case efsm.Format:
		return efsm.Import(data)
	default:
		return nil, &jsonfile.Error{
			Line: jsonfile.LineAt(data, format.Index),
			Err:  fmt.Errorf("not a machine that this release can read: its format is %q, not %q or %q", format.Str, contracts.MachineFormat, efsm.Format),
		}
	}
}

// StateLines returns the line at which each state starts in a machine file of either format.
func StateLines(data []byte) map[string]int {
	data, err := jsonfile.Read(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	lines := map[string]int{}
	line, offset := 1, 0
	for key, state := range gjson.GetBytes(data, "states").ForEach {
		if state.Index >= offset && state.Index <= len(data) {
			line, offset = line+bytes.Count(data[offset:state.Index], []byte("\n")), state.Index
			lines[cmp.Or(key.Str, state.Get("id").Str)] = line
		}
	}
	return lines
}
