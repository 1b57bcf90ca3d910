#!/usr/bin/env bash
# Builds a skill from its recorded runs, and evaluates the build against the skill's text. See docs/experiments.md.
#
#   scripts/experiment.sh retail|release [FLAGS OF EVAL]
set -euo pipefail
cd "$(dirname "$0")/.."

name=${1:-}
part=${PART:-study}
corpus=${CORPUS:-../shared/corpus}
case $name-$part in
retail-study | retail-untouched | release-study | release-untouched) out=${OUT:-out/$name-$part} ;;
*) echo "usage: [PART=study|untouched] $0 retail|release [FLAGS OF EVAL]" >&2 && exit 2 ;;
esac
mkdir -p "$out"
out=$(cd "$out" && pwd)
flags=("${@:2}")

# install PACKAGE DIR leaves out the commit, since a result is reused only for the same binary.
install() { go build -buildvcs=false -ldflags='-s -w' -o "$2/" "$1"; }

# compile starts from an empty bank, so that no program comes from an earlier build.
compile() {
	rm -rf "$SKILLWRIGHT_HOME"
	"$out/skillwright" build "$@" -o "$out/build" >&2
}

serve_model() {
	trap 'scripts/serve-model.sh stop' EXIT
	local variables
	export SERVE_MODEL=${SERVE_MODEL:-HuggingFaceTB/SmolLM3-3B} SERVE_MODEL_QUANT=${SERVE_MODEL_QUANT:-Q4_0}
	variables=$(scripts/serve-model.sh start --ctx-size 16384 --parallel 1)
	eval "$variables"
	MODEL=$SKILLWRIGHT_TEST_MODEL
}

# evaluate REPORT FLAGS makes the runs that have no result yet, prints the report, and keeps it as text and as JSON.
evaluate() {
	local command=("$out/skillwright" eval "$out/build" --model "$MODEL" --results "$out/results.jsonl"
		--arms "${ARMS:-skill,graph,programs,machine}" --repeats "${REPEATS:-2}" --max-time 1h "${@:2}" ${flags[@]+"${flags[@]}"})
	"${command[@]}" | tee "$out/$1.txt"
	# Whatever follows takes the runs that have just been made.
	flags+=(--fresh=false)
	"${command[@]}" --fresh=false --json >"$out/$1.json"
}

retail() {
	local tasks=$out/tasks
	install ./tests/retail/cmd/retail "$tasks"
	"$tasks/retail" prepare "$corpus" "$tasks" "$part" "${FIRST:-1}" "${TASKS:-60}" >&2
	compile "$corpus/tasks/tau-retail/policy.md" --tools "$corpus/tasks/tau-retail/tools.json" --traces "$tasks/traces.jsonl"
	local setting=(--tasks "$tasks/tasks.json" --mcp "$tasks/mcp.json" --no-local-tools --max-steps 100 --max-tokens 200000)
	evaluate all "${setting[@]}"
	printf '\nThe tasks of one action alone:\n\n'
	evaluate one-action "${setting[@]}" --tag one-action
}

release() {
	local tasks=examples/release/evals/tasks.yaml
	[[ $part == study ]] || tasks=tests/release/tasks.yaml
	install ./examples/release/evals/ci-server "$out"
	compile examples/release --tools examples/tools.json --traces examples/traces
	PATH=$out:$PATH evaluate all --tasks "$tasks" --mcp examples/release/evals/mcp.json --max-steps 100 --max-tokens 200000
}

export SKILLWRIGHT_HOME=$out/home
unset SKILLWRIGHT_NATS_URL SKILLWRIGHT_REDIS_URL
install ./cmd/skillwright "$out"
[[ -n ${MODEL:-} ]] || serve_model
"$name"
