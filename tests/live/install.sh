#!/usr/bin/env bash
# Installs the clients that the live tests run, and prints the folder to put on PATH.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/skillwright/clients

clients=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4)
if (($(node --print 'parseInt(process.versions.node)') >= 20)); then
	clients+=(@google/gemini-cli@0.72.0)
else
	echo 'Gemini CLI is left out: it needs Node.js 20' >&2
fi

# Only Claude Code needs its install script. The others compile optional native modules.
mkdir -p "$cache"
npm install --prefix "$cache" --save-exact --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel error "${clients[@]}" >&2
npm rebuild --prefix "$cache" --loglevel error @anthropic-ai/claude-code >&2
echo "$cache/node_modules/.bin"
