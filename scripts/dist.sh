#!/usr/bin/env bash
# Writes a release archive for each OS/ARCH that is given, and their checksums, to dist/.
# The go command takes the version from git: the commit's tag, or else its date and hash.
set -euo pipefail
cd "$(dirname "$0")/.."
export CGO_ENABLED=0 GOWORK=off

dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$dist" "$work/common/completions"
rm -f "$dist"/skillwright_*.{tar.gz,zip} "$dist/SHA256SUMS"

build() { go build -trimpath -buildvcs=true -ldflags='-s -w' -o "$1/" ./cmd/skillwright; }

# licences prints those of Go and of each module in the binary. A module without one stops the release.
licences() {
	local module dir
	{
		echo go "$(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/skillwright | sort -u
	} | while read -r module dir; do
		printf '\n==== %s ====\n\n' "$module"
		find "$dir/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} + | grep '' ||
			{ echo "$module has no licence file" >&2; exit 1; }
	done
}

build "$work"
version=$("$work/skillwright" --version | cut -d' ' -f3)
"$work/skillwright" completion bash >"$work/common/completions/skillwright.bash"
"$work/skillwright" completion zsh >"$work/common/completions/_skillwright"
"$work/skillwright" completion fish >"$work/common/completions/skillwright.fish"
"$work/skillwright" completion powershell >"$work/common/completions/skillwright.ps1"
git ls-files -z README.md CHANGELOG.md 'LICEN[CS]E*' docs examples | tar -c --null -T - | tar -x -C "$work/common"

for target; do
	export GOOS=${target%/*} GOARCH=${target#*/}
	name=skillwright_${version#v}_${GOOS}_$GOARCH
	cp -R "$work/common" "$work/$name"
	build "$work/$name"
	licences >"$work/$name/THIRD_PARTY_LICENSES.txt"
	if [[ $GOOS == windows ]]; then
		(cd "$work" && zip -qrX "$dist/$name.zip" "$name")
	else
		tar -czf "$dist/$name.tar.gz" --owner=0 --group=0 -C "$work" "$name"
	fi
done

cd "$dist"
sha256sum skillwright_* | tee SHA256SUMS
