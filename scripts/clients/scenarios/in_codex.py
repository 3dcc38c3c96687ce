"""What only Codex does."""

from agents.client import Client
from scenarios import work
from script import Reply, Request

UNTRUSTED = "does not trust our hook"


def trust(client: Client) -> None:
    """The hook runs only once the user has trusted it, and `doctor` knows whether they have."""

    def doctor() -> str:
        return client.sandbox.run("agentgem", "doctor", "--json", may_fail=True)

    def run_unattended() -> list[Request]:
        before = len(client.model.turns)
        client.model.script.extend([*work.filling_steps(client), Reply("Finished.")])
        client.sandbox.run("codex", "exec", "--skip-git-repo-check", work.FIRST_PROMPT)
        return work.after_summaries(client.model.turns[before:], 1)

    client.set_up()
    assert UNTRUSTED in doctor(), "doctor does not say that the hook needs trust"
    work.expect_no_brief(*run_unattended())
    client.start()
    client.exit()
    # Setting up again must not undo the trust.
    client.set_up()
    assert UNTRUSTED not in doctor(), "doctor does not see that the hook is trusted"
    work.expect_one_brief(*run_unattended())
