package build

import "golang.org/x/sys/unix"

// swap swaps two folders at once.
func swap(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }
