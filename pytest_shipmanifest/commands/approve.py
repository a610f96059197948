"""`shipmanifest approve`."""

import os
import sys
from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import runs_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.contract import FINAL_GATE
from pytest_shipmanifest.runs import answers
from pytest_shipmanifest.runs.messages import command_line

_SET_BY_CLIENTS = ("CODEX_THREAD_ID", "GEMINI_CLI")  # those clients can give an agent a terminal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK")
    forced = "accept a task that was finished outside the workflow"
    parser.add_argument("--force", action="store_true", help=forced)


def run(options: Namespace) -> int:
    _require_a_person(options)

    def ask(question: answers.Question) -> bool:
        output.remark(options.json, *question.summary.lines)
        if question.is_forced:
            output.remark(options.json, "The workflow was not completed. The report will say so.")
        action = (
            "Accept the task as done" if question.gate.name == FINAL_GATE else "Approve the review"
        )
        output.remark(options.json, f"{action}? Type yes or no.")
        return sys.stdin.buffer.readline().strip().lower() in (b"y", b"yes")

    approved = answers.approve(runs_of(options), options.task, ask, force=options.force)
    if approved is None:
        reject = command_line("reject", options.task, "--reason", "TEXT")
        line = f"Nothing was changed. Ask the agent for a change, or start over with {reject}."
        output.answer(options.json, {"approved": None}, line)
        return output.AT_GATE
    approval, report = approved
    outcome = "is done" if approval.gate == FINAL_GATE else "may go on; tell the agent to resume it"
    lines = (f"{options.task} {outcome}.", f"Commit the report, {report}. Git must not ignore it.")
    output.answer(options.json, {"approved": approval.gate, "report": report}, *lines)
    return output.GO_ON


def _require_a_person(options: Namespace) -> None:
    streams = (sys.stdin, sys.stderr if options.json else sys.stdout)
    if variable := next(filter(os.environ.get, _SET_BY_CLIENTS), None):
        why = f"{variable} is set, so this shell is a coding agent's"
    elif not all(stream and stream.isatty() for stream in streams):
        why = "this is not a terminal"
    else:
        return
    approve = command_line("approve", options.task)
    raise Refused(
        f"only a person approves, and {why}. If you are an agent, stop here, and ask a person to "
        f"run {approve} in a terminal of their own"
    )
