package guard

import (
	"errors"
	"math"
)

// A loop of assignments such as x = [x, x] doubles a value each time round, so
// each value that an expression makes is measured as if it shared nothing.
const (
	maxBytes  = 16 << 20
	maxDepth  = 100
	slotBytes = 16 // what an element or a member takes besides its content
)

var errTooLarge = errors.New("the result is too large: a number has 64 bits, and any other value at most 16 MiB and 100 levels")

// bounded returns v if it is within the limits.
func bounded(v Value) (Value, error) {
	if x, ok := v.(float64); ok && !isFinite(x) || roomAfter(v, maxBytes, 0) < 0 {
		return nil, errTooLarge
	}
	return v, nil
}

// roomAfter returns what is left of some bytes once they hold v. It stops as soon as that is negative.
func roomAfter(v Value, room, depth int) int {
	if depth > maxDepth {
		return -1
	}
	switch v := v.(type) {
	case string:
		room -= len(v)
	case []Value:
		for _, item := range v {
			if room = roomAfter(item, room-slotBytes, depth+1); room < 0 {
				break
			}
		}
	case map[string]Value:
		for key, member := range v {
			if room = roomAfter(member, room-slotBytes-len(key), depth+1); room < 0 {
				break
			}
		}
	}
	return room
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
