"""Publishes one run of the release skill to the NATS server at SKILLWRIGHT_NATS_URL."""

import asyncio
import json
import os
import uuid

import nats
from nats.js import JetStreamContext


async def publish(js: JetStreamContext, skill: str, trace: dict) -> None:
    """Returns once the server has the trace. A retry with the same id is stored once."""
    message = json.dumps({"id": trace["id"], "trace": trace}).encode()
    await js.publish(f"skillwright.v1.trace.recorded.{skill}", message, headers={"Nats-Msg-Id": trace["id"]})


async def main() -> None:
    trace = {
        "format": "skillwright.trace/1",
        "id": str(uuid.uuid4()),
        "outcome": "failure",
        "events": [
            {"kind": "user", "text": "Cut a release."},
            {"kind": "tool", "name": "shell", "args": {"command": "go test ./..."}, "result": "FAIL", "error": True},
            {"kind": "assistant", "text": "The tests fail, so I stopped."},
        ],
        "usage": {"input_tokens": 1200, "output_tokens": 40},
    }
    async with await nats.connect(os.environ["SKILLWRIGHT_NATS_URL"]) as connection:
        await publish(connection.jetstream(), "release", trace)
    print(trace["id"])


if __name__ == "__main__":
    asyncio.run(main())
