#!/bin/sh
# Installs LangGraph, the peer of BenchmarkSteps, into the user's cache.
set -eu
dir=${SKILLWRIGHT_LANGGRAPH:-$HOME/.cache/skillwright/langgraph}
[ -d "$dir/node_modules/@langchain/langgraph" ] && exit
mkdir -p "$dir"
cd "$dir"
# better-sqlite3 has a native part, which its install script fetches or compiles.
echo '{"private": true, "allowScripts": {"better-sqlite3": true}}' >package.json
npm install --no-audit --no-fund --save-exact \
	@langchain/core@1.5.1 @langchain/langgraph@1.7.5 @langchain/langgraph-checkpoint-sqlite@1.0.4
