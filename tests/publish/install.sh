#!/usr/bin/env bash
# Installs the packages that the publishing examples pin, in the cache where their tests look.
set -euo pipefail
examples=$(cd "$(dirname "$0")/../../examples/publish" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/skillwright/publish

python3 -m pip install --quiet --disable-pip-version-check --upgrade --target "$cache/python" -r "$examples/python/requirements.txt"

mkdir -p "$cache/typescript"
cp "$examples/typescript/package.json" "$cache/typescript"
npm install --prefix "$cache/typescript" --no-audit --no-fund --loglevel error
