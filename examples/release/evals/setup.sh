#!/bin/sh
# Makes the current folder a Go module with an origin, the release v1.0.0, and one change since.
set -eu

git init -q -b main
git config user.name Example
git config user.email example@example.com
git init -q --bare -b main .git/origin.git
git remote add origin .git/origin.git

printf 'module example.com/sum\n\ngo 1.21\n' >go.mod
printf 'package sum\n\nfunc Add(a, b int) int { return a + b }\n' >sum.go
printf '# Changelog\n\n## v1.0.0\n\n- Add two numbers.\n' >CHANGELOG.md
git add .
git commit -qm 'Add two numbers'
git tag v1.0.0

printf '\nfunc Double(a int) int { return 2 * a }\n' >>sum.go
cat >sum_test.go <<'GO'
package sum

import "testing"

func TestDouble(t *testing.T) {
	if got := Double(3); got != 6 {
		t.Errorf("Double(3) = %d, want 6", got)
	}
}
GO
git add .
git commit -qm 'Add Double, which doubles a number'
git push -q --tags -u origin main
