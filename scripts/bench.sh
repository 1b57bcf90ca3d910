#!/usr/bin/env bash
# Runs the benchmarks one after another, keeps their output in bin/bench.txt, and holds it against the targets of docs/measurements.md.
set -euo pipefail
cd "$(dirname "$0")/.."

tests/executor/install-peer.sh
tests/speed/install-peer.sh
mkdir -p bin
: >bin/bench.txt
failed=0

# bench PATTERN TIME PACKAGE... [FLAG...]
bench() { go test -p 1 -run '^$' -bench "$1" -benchtime "$2" "${@:3}" | tee -a bin/bench.txt || failed=1; }

# Libraries. Corpus runs first in a process of its own, so that it finds no token counted yet.
bench Corpus 1x ./libs/compress
bench 'Zip$|Scaling' 0.3s ./libs/compress
bench Patch 2s ./libs/compress
bench . 0.5s ./libs/{bank,machine,program,view}
bench 'Read|Text|Render|Open' 0.3s ./libs/{procedure,redact,report,skill,trace}
bench . 0.5s ./libs/guardrail ./tests/accuracy -cpu 1

# The command line, MCP and the hook.
bench 'Help|Check|SkillsRef|Build|Zip|Evolve|Usage' 1s ./tests/speed
bench 'Use$' 0.3s ./tests/speed
bench Call 300x ./tests/hook

# The bus, HTTP and durable runs.
bench OneMore 10x ./tests/bus
bench Throughput 20000x ./tests/bus
bench Routes 10x ./tests/gateway
bench 'Steps|Parked' 1x ./tests/executor

echo
go run ./tests/speed/score docs/measurements.md <bin/bench.txt
exit $failed
