// The peer's side of BenchmarkSteps: the same loop in LangGraph, with its SQLite checkpointer.
// It reads its settings as JSON from the first argument, and prints steps per second.
import fs from "node:fs";
import path from "node:path";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";

const { dir, states, stateBytes, laps, runs, seconds, synchronous, durability } = JSON.parse(process.argv[1]);

const effects = fs.openSync(path.join(dir, "effects"), "a");
let steps = 0;
function effect(state) {
  fs.writeSync(effects, ".");
  steps++;
  return state.slice(1) + state[0];
}

const graph = new StateGraph(Annotation.Root({ state: Annotation(), lap: Annotation() }));
const last = states - 1;
for (let i = 0; i < last; i++) graph.addNode(`s${i}`, (s) => ({ state: effect(s.state) }));
graph.addNode(`s${last}`, (s) => ({ state: effect(s.state), lap: s.lap + 1 }));
graph.addEdge(START, "s0");
for (let i = 0; i < last; i++) graph.addEdge(`s${i}`, `s${i + 1}`);
graph.addConditionalEdges(`s${last}`, (s) => (s.lap < laps ? "s0" : END), ["s0", END]);

const checkpointer = SqliteSaver.fromConnString(path.join(dir, "checkpoints.db"));
checkpointer.setup();
checkpointer.db.pragma(`synchronous=${synchronous}`);
const app = graph.compile({ checkpointer });

const input = { state: "0123456789abcdef".repeat(stateBytes / 16), lap: 0 };
let thread = 0;
async function rate(seconds) {
  const start = performance.now();
  const first = thread;
  steps = 0;
  do {
    await Promise.all(Array.from({ length: runs }, () =>
      app.invoke(input, { configurable: { thread_id: `${thread++}` }, recursionLimit: states * laps + 1, durability })));
  } while (performance.now() - start < seconds * 1000);
  if (steps !== (thread - first) * states * laps) throw new Error(`${steps} effects in ${thread - first} runs`);
  return steps / ((performance.now() - start) / 1000);
}

await rate(seconds); // Lets the compiler warm up.
console.log(await rate(seconds));
