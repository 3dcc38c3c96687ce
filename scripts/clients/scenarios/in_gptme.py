"""What only gptme does."""

import json
import urllib.request
from dataclasses import replace

from agents.client import Client
from agents.gptme import MODEL
from scenarios import work
from script import Call, Json, Reply, Request

# Any port is free in the scenario's own network.
PORT = 5700
TOKEN = "dummy-token"


def compaction_methods(client: Client) -> list[str]:
    rows = (client.sandbox.home / client.log_folder / "parser/compaction.jsonl").read_text().splitlines()
    return [json.loads(row)["method"] for row in rows]


def trim(client: Client) -> None:
    """A trim keeps every message, the earlier brief too. The model still receives only one."""
    client.sandbox.environment["GPTME_CONTEXT_BUDGET"] = "60000"
    client.set_up()
    client.start()
    for prompt in (work.FIRST_PROMPT, work.NEXT_PROMPT):
        # Only output that is a dozen steps old is trimmed.
        steps = [*work.large_steps(client, 10), *[work.small_step(client)] * 12]
        steps = [replace(step, tokens=20_000) for step in steps]
        work.expect_one_brief(client.ask(prompt, *steps, work.small_step(client, client.full_tokens))[-1])
    client.exit()
    assert compaction_methods(client) == ["trim", "trim"], compaction_methods(client)


def overflow(client: Client) -> None:
    """gptme tries again at once after an overflow, with no hook between. The step after that has the brief."""
    client.set_up()
    client.start()
    steps = [*work.large_steps(client, 4), Reply("", is_overflow=True), work.small_step(client)]
    *before, after = client.ask(work.FIRST_PROMPT, *steps)
    client.exit()
    work.expect_no_brief(*before)
    work.expect_one_brief(after)


def subagent(client: Client) -> None:
    """A subagent is a thread of the same process, and gets no brief of its parent."""
    client.set_up()
    client.start("--tools", "+subagent")
    client.ask(work.FIRST_PROMPT, *work.filling_steps(client))
    delegate = Call("ipython", {"code": 'subagent("count", "Count the files.")\nprint(subagent_wait("count"))'})
    work.expect_one_brief(*client.ask(work.NEXT_PROMPT, Reply("Delegating.", delegate)))
    client.exit()
    # Its tools are described in its prompt, so the script does not take its requests for turns.
    others = [Request(body) for body in client.model.received if not body.get("tools")]
    of_subagent = [request for request in others if "Count the files." in request.last_words]
    assert of_subagent, "no subagent ran"
    work.expect_blank(*of_subagent)


def call_server(method: str, path: str, body: Json) -> Json:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    url = f"http://127.0.0.1:{PORT}/api/v2/conversations/{path}"
    with urllib.request.urlopen(
        urllib.request.Request(url, json.dumps(body).encode(), headers, method=method)
    ) as answer:
        return dict(json.load(answer))


def server(client: Client) -> None:
    """Two conversations in one server each get their own brief."""
    client.set_up()
    client.sandbox.environment["GPTME_SERVER_TOKEN"] = TOKEN
    client.terminal.start(["gptme-server", "serve", "--port", str(PORT), "--model", MODEL])
    client.terminal.wait_for(f"Running on .*{PORT}")
    prompts = {"parser": work.FIRST_PROMPT, "website": "Redo the website. Keep the logo."}
    config = {"chat": {"model": MODEL, "tool_format": "tool", "workspace": str(client.sandbox.project)}}
    sessions = {name: call_server("PUT", name, {"config": config})["session_id"] for name in prompts}

    def ask(name: str, prompt: str, *replies: Reply) -> list[Request]:
        before = len(client.model.turns)
        client.model.script.extend(replies)
        call_server("POST", name, {"role": "user", "content": prompt})
        call_server("POST", f"{name}/step", {"session_id": sessions[name], "auto_confirm": len(replies)})
        client.terminal.wait_until(lambda: not client.model.script, "the last step")
        return client.model.turns[before:]

    for name, prompt in prompts.items():
        work.expect_no_brief(
            *ask(name, prompt, *work.large_steps(client, 4), Reply("Full.", tokens=client.full_tokens))
        )
        rows = client.sandbox.home / client.log_folder / name / "compaction.jsonl"
        client.terminal.wait_until(rows.exists, "a compaction")
    for name in [*prompts, *prompts]:
        [turn] = ask(name, work.NEXT_PROMPT, Reply("Finished."))
        assert [prompts[name] in brief for brief in turn.briefs] == [True], f"{name} has not one brief of its own"
        assert sum(prompt in turn.text for prompt in prompts.values()) == 1, f"{name} has the other's prompt"
