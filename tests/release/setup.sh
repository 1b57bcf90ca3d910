#!/bin/sh
# Makes the current folder a Go module with an origin, two releases, and one change since.
#
#   setup.sh PACKAGE FUNCTION BODY ARGUMENT RESULT SUBJECT
set -eu

git init -q -b main
git config user.name Example
git config user.email example@example.com
git init -q --bare -b main .git/origin.git
git remote add origin .git/origin.git

printf 'module example.com/%s\n\ngo 1.21\n' "$1" >go.mod
printf 'package %s\n\nconst Zero = 0\n' "$1" >"$1.go"
printf '# Changes\n\n## v0.1.0\n\n- The first release.\n' >CHANGELOG.md
git add .
git commit -qm 'Start the module'
git tag -a v0.1.0 -m v0.1.0

printf '\nconst One = 1\n' >>"$1.go"
printf '# Changes\n\n## v0.2.0\n\n- The constant One is new.\n\n## v0.1.0\n\n- The first release.\n' >CHANGELOG.md
git commit -qam 'Name the number one'
git tag -a v0.2.0 -m v0.2.0

printf '\nfunc %s(n int) int { return %s }\n' "$2" "$3" >>"$1.go"
cat >"$1_test.go" <<GO
package $1

import "testing"

func Test$2(t *testing.T) {
	if got := $2($4); got != $5 {
		t.Errorf("$2($4) = %d, want $5", got)
	}
}
GO
git add .
git commit -qm "$6"
git push -q --tags -u origin main
