"""The `steward` command. Each command imports what it needs, so that `--help` answers at once."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from agent.errors import InputError, ServiceError, StewardError

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]


@cli.callback(invoke_without_command=True)
def open_app(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The port to serve on.")] = None,
) -> None:
    """Steward sorts your mail and acts only when you approve. With no command, it opens in the browser."""
    if context.invoked_subcommand:
        return
    from agent.ui.shell.launch import launch

    launch(port)


@cli.command()
def triage(files: list[Path], as_json: AsJson = False) -> None:
    """Sort the mail in .eml, mbox, JSON or JSON Lines files, and print one line a mail. Nothing is kept."""
    from agent.context import opened
    from agent.runtime.sort_files import sort_files

    problems = 0
    with opened() as context:
        for result in sort_files(files, context):
            if isinstance(result, str):
                problems += _complain(result)
                continue
            email, verdict = result
            row = {**verdict.model_dump(), "author": email.author, "subject": email.subject}
            line = f"{verdict.classification:<8} {email.sender_name} | {email.subject} | {verdict.reason}"
            print(json.dumps(row) if as_json else _printable(line), flush=True)
    raise typer.Exit(bool(problems))


@cli.command("eval")
def evaluate(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Print accuracy and a confusion table for JSON Lines with `label`, `raw` and optionally `owner`."""
    from agent.context import opened
    from agent.mail.triage.evaluation import read_labelled
    from agent.workshop.evaluate import score

    cases = read_labelled(file.read_bytes())
    with opened() as context:
        print(score(cases, context)[0])


@cli.command()
def eat(request: str, as_json: AsJson = False) -> None:
    """Recommend a place to eat, as in: steward eat "pizza in Naples"."""
    from agent.assistant import Assistant

    with Assistant() as assistant:
        found = assistant.recommend(request)
    places = [" | ".join(filter(None, [place.name, place.address, place.phone])) for place in found.places]
    credits = [(credit.source, credit.licence, credit.url) for place in found.places for credit in place.credits]
    lines = [*found.answer.splitlines(), *(f"{rank}. {place}" for rank, place in enumerate(places, 1))]
    lines += ["Source: " + " ".join(filter(None, credit)) for credit in dict.fromkeys(credits)]
    print(found.model_dump_json(ensure_ascii=True) if as_json else "\n".join(map(_printable, lines)))
    raise typer.Exit(bool(found.failures and not found.places))


@cli.command()
def sync() -> None:
    """Fetch and sort new mail once, for cron. Drafts wait in the workspace until you approve them."""
    from agent.assistant import Assistant
    from agent.runtime.sync import sync_once
    from agent.settings import Settings

    settings = Settings.load()
    if not settings.workspace:
        raise InputError("Set STEWARD_WORKSPACE first, or the drafts would be gone when this command ends.")
    with Assistant(settings) as assistant:
        report = sync_once(assistant)
    print(report.summary)
    for mail in report.unreadable:
        _complain(f"{mail.name}: {mail.reason}")
    if report.stuck:
        raise ServiceError("Some mail is stuck. Open Steward, and see the Inbox and the outbox.")


@cli.command()
def doctor() -> None:
    """Check the embedder, language model, mailbox, calendar and workspace."""
    from agent.context import Context
    from agent.runtime.doctor import examine
    from agent.settings import Settings
    from agent.storage import Storage

    findings = examine(Context(Settings.load(), Storage()))
    for finding in findings:
        print(_printable(f"{'ok' if finding.works else 'FAILED':<7}{finding.part}: {finding.text}"))
    raise typer.Exit(not all(finding.works for finding in findings))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # cron's locale may be ASCII
    try:
        cli(prog_name="steward")
    except StewardError as error:
        sys.exit(_complain(str(error)))


def _complain(problem: str) -> int:
    print(f"steward: {_printable(problem)}", file=sys.stderr)
    return 1


def _printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
