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


def resume_after_work(client: Client, last_tokens: int | None) -> None:
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, *work.large_steps(client, 4), last_tokens=last_tokens)
    client.exit()
    client.start(*client.resume_arguments)


def resume_compact(client: Client) -> None:
    """The hook runs for the resuming and for the /compact at the same prompt, and there is one brief."""
    resume_after_work(client, None)
    client.compact()
    work.expect_one_brief(*work.after_summaries(client.ask(work.NEXT_PROMPT), 1))


def resume_full(client: Client) -> None:
    """The same holds if the resumed session is so full that Codex compacts it by itself."""
    resume_after_work(client, client.full_tokens)
    work.expect_one_brief(*work.after_summaries(client.ask(work.NEXT_PROMPT), 1))
