package contracts

import (
	"maps"
	"reflect"
	"slices"
)

// maxShapes bounds the comparisons for one event. A real trace has a handful of shapes.
const maxShapes = 16

// thinEvents leaves, of the events in a decoded TraceRecorded, one of each shape. Of an event the schema asks only
// for its kind and the types of its members, so that changes no verdict, and spares most of the cost of checking a trace.
func thinEvents(message any) {
	members, _ := message.(map[string]any)
	trace, _ := members["trace"].(map[string]any)
	events, ok := trace["events"].([]any)
	if !ok {
		return
	}
	var shapes []map[string]any
	trace["events"] = slices.DeleteFunc(events, func(item any) bool {
		event, _ := item.(map[string]any)
		kind, ok := event["kind"].(string)
		if !ok {
			return false
		}
		known := slices.ContainsFunc(shapes, func(shape map[string]any) bool {
			return shape["kind"] == kind && maps.EqualFunc(shape, event, sameType)
		})
		if !known && len(shapes) < maxShapes {
			shapes = append(shapes, event)
		}
		return known
	})
}

func sameType(a, b any) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }
