"""What the scripted model is to answer, and what it was asked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

BRIEF_START = "# agentgem brief of "
BRIEF = re.compile(rf"{BRIEF_START}.*?# End of the agentgem brief", re.DOTALL)


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Json


@dataclass(frozen=True)
class Reply:
    text: str
    call: Call | None = None
    # The size to report for the request, in place of its own. That is how a scenario fills a context.
    tokens: int | None = None
    is_overflow: bool = False


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


@dataclass(frozen=True)
class Request:
    body: Json
    follows_summary: bool = False

    @property
    def text(self) -> str:
        return "\n".join(strings(self.body))

    @property
    def last_words(self) -> str:
        """What the user's side said last, which is where a client asks for a summary or a title."""
        messages = self.body.get("messages") or self.body.get("contents") or self.body["input"]
        return "\n".join(strings([message for message in messages if message.get("role") == "user"][-1:]))

    @property
    def briefs(self) -> list[str]:
        return BRIEF.findall(self.text)
