"""A model on the loopback interface that answers from a script, and keeps the requests."""

import json
import re
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, HTTPServer

import wire
from script import Json, Reply, Request

# It keeps nothing of what the user said, which is the case that a brief is for.
SUMMARY = "## Objective\nSome work on a project.\n\n## Next move\nGo on."
ASKS_FOR_SUMMARY = re.compile(
    "create a detailed summary of"  # Claude Code
    "|CONTEXT CHECKPOINT COMPACTION"  # Codex
    "|^<conversation>|^# Conversation"  # Pi
    "|produce a structured checkpoint"  # gptme
    "|(structured|consolidated|anchored) summary"  # OpenCode
    "|(updated|same|new) <state_snapshot>",  # Gemini CLI
    re.MULTILINE,
)
ASKS_FOR_SOMETHING_ELSE = re.compile("SUGGESTION MODE|single-line task title")


class Model(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script: deque[Reply] = deque()
        # The requests for the work itself, without those for summaries, titles and the like.
        self.turns: list[Request] = []
        self.received: list[Json] = []
        self.has_just_summarised = False
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply_to(self, body: Json) -> Reply:
        self.received.append(body)
        request = Request(body, follows_summary=self.has_just_summarised)
        if ASKS_FOR_SUMMARY.search(request.last_words):
            self.has_just_summarised = True
            return Reply(SUMMARY)
        if not body.get("tools") or ASKS_FOR_SOMETHING_ELSE.search(request.last_words):
            return Reply("Parser work")
        self.has_just_summarised = False
        self.turns.append(request)
        return self.script.popleft() if self.script else Reply("Nobody asked for this turn.")


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        endpoint = self.path.partition("?")[0]
        is_gemini = endpoint.lower().endswith("generatecontent")
        if endpoint not in ("/v1/messages", "/v1/responses") and not is_gemini:
            return self.send_error(404)
        body = json.loads(raw)
        reply = self.server.reply_to(body)
        number, tokens = len(self.server.received), reply.tokens or len(raw) // 4
        if reply.is_overflow:
            return self.send(400, "application/json", json.dumps(wire.OVERFLOW))
        if is_gemini:
            answer = json.dumps(wire.gemini_answer(reply, tokens))
            if "stream" in endpoint:
                return self.send(200, "text/event-stream", f"data: {answer}\n\n")
            return self.send(200, "application/json", answer)
        if endpoint == "/v1/responses":
            return self.stream(wire.openai_events(reply, number, tokens))
        message = wire.anthropic_message(reply, number, body["model"], tokens)
        if body.get("stream"):
            return self.stream(wire.anthropic_events(message))
        return self.send(200, "application/json", json.dumps(message))

    def stream(self, events: list[Json]) -> None:
        frames = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self.send(200, "text/event-stream", "".join(frames))

    def send(self, status: int, content_type: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        """The requests are kept whole in `received`."""
