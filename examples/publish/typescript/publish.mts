// Publishes one run of the release skill to the NATS server at SKILLWRIGHT_NATS_URL.

import { randomUUID } from "node:crypto";
import { jetstream, type JetStreamClient } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";

type Event =
  | { kind: "user" | "assistant"; text: string }
  | { kind: "tool"; name: string; args: Record<string, unknown>; result: string; error?: boolean };

interface Trace {
  format: "skillwright.trace/1";
  id: string;
  outcome: "success" | "failure" | "unknown";
  events: Event[];
  usage?: { input_tokens: number; output_tokens: number };
}

/** Resolves once the server has the trace. A retry with the same id is stored once. */
async function publish(js: JetStreamClient, skill: string, trace: Trace): Promise<void> {
  const message = JSON.stringify({ id: trace.id, trace });
  await js.publish(`skillwright.v1.trace.recorded.${skill}`, message, { msgID: trace.id });
}

const trace: Trace = {
  format: "skillwright.trace/1",
  id: randomUUID(),
  outcome: "failure",
  events: [
    { kind: "user", text: "Cut a release." },
    { kind: "tool", name: "shell", args: { command: "go test ./..." }, result: "FAIL", error: true },
    { kind: "assistant", text: "The tests fail, so I stopped." },
  ],
  usage: { input_tokens: 1200, output_tokens: 40 },
};

const servers = process.env.SKILLWRIGHT_NATS_URL;
if (!servers) throw new Error("set SKILLWRIGHT_NATS_URL");
const connection = await connect({ servers });
try {
  await publish(jetstream(connection), "release", trace);
  console.log(trace.id);
} finally {
  await connection.close();
}
