//go:build !linux && !darwin

package build

import "errors"

// exchange would swap two folders at once, which this system cannot do.
func exchange(_, _ string) error { return errors.ErrUnsupported }
