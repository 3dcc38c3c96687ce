"""Which scenarios each client plays."""

from collections.abc import Callable

from agents.claude import Claude
from agents.client import Client
from agents.codex import Codex
from agents.gemini import Gemini
from agents.gptme import Gptme
from agents.opencode import OpenCode, OpenCode2
from agents.pi import Pi
from scenarios import (
    compaction,
    faults,
    fresh_start,
    in_claude,
    in_codex,
    in_gemini,
    in_gptme,
    in_pi,
    nudges,
    server,
    states,
)

Scenario = Callable[[Client], None]


def by_name(*scenarios: Scenario) -> dict[str, Scenario]:
    return {scenario.__name__: scenario for scenario in scenarios}


CLIENTS: dict[str, type[Client]] = {
    "claude": Claude,
    "codex": Codex,
    "pi": Pi,
    "gptme": Gptme,
    "opencode": OpenCode,
    "opencode2": OpenCode2,
    "gemini": Gemini,
}
COMMON = (compaction.automatic, compaction.control, compaction.manual, states.states, states.states_unhooked)
FRESH = (fresh_start.fresh, fresh_start.fresh_twice, fresh_start.after_handoff, fresh_start.two_clients, states.cleared)
IN_PI = (in_pi.end_of_run, in_pi.overflow, in_pi.printed, in_pi.no_file, in_pi.new_with_parent, in_pi.guard)
IN_GPTME = (in_gptme.trim, in_gptme.overflow, in_gptme.subagent, in_gptme.server)
WITH_SERVER = (nudges.one_nudge, compaction.manual, compaction.resumed, states.states, server.server)
SCENARIOS = {
    "claude": by_name(*COMMON, compaction.resumed, *FRESH, in_claude.subagent, in_claude.over_ssh),
    "codex": by_name(*COMMON, compaction.resumed, in_codex.trust, in_codex.resume_compact, in_codex.resume_full),
    "pi": by_name(*COMMON, compaction.resumed, *FRESH, faults.faults, *IN_PI),
    "gptme": by_name(*COMMON, compaction.resumed, faults.faults, *IN_GPTME),
    "opencode": by_name(*WITH_SERVER, compaction.automatic, compaction.control),
    "opencode2": by_name(*WITH_SERVER, compaction.automatic, compaction.control),
    "gemini": by_name(*WITH_SERVER, in_gemini.automatic),
}
