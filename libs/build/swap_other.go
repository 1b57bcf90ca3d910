//go:build !linux && !darwin

package build

import "errors"

// swap would swap two folders at once, which this system cannot do.
func swap(_, _ string) error { return errors.ErrUnsupported }
