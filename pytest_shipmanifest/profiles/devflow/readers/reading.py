"""The target's profiles and task states, each read once, and rules applied to each in turn."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Findings, Target, of_one_file
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.profiles.devflow.readers import locations
from pytest_shipmanifest.profiles.devflow.readers.document import Document

Rule = Callable[[Document], Findings]


@lru_cache(maxsize=1)
def profiles(target: Target) -> list[Document]:
    return _read(target, locations.PROFILES, "devflow-profile")


@lru_cache(maxsize=1)
def task_states(target: Target) -> list[Document]:
    return _read(target, locations.TASK_STATES, "devflow-task")


def configs(target: Target) -> list[Document]:
    return _read(target, locations.CONFIGS, "devflow-config")


def each_profile(target: Target, rule: Rule, needs: Sequence[str] | None = ()) -> Findings:
    """Apply `rule` where the fields that it `needs` are valid; with None, to every file."""
    return _each(profiles(target), "shared profile", rule, needs)


def each_task(
    target: Target, rule: Rule, needs: Sequence[str] | None = ("schemaVersion", "status")
) -> Findings:
    return _each(task_states(target), "task state", rule, needs)


def _each(
    documents: list[Document], kind: str, rule: Rule, needs: Sequence[str] | None
) -> Findings:
    if not documents:
        raise NotRun(f"the repo has no {kind}")
    for document in documents:
        if needs is not None and not document.has_valid(*needs):
            yield NotRun(f"the {kind} is malformed", document.path)
        else:
            yield from of_one_file(document.path, partial(rule, document))


def _read(target: Target, patterns: Iterable[str], schema_name: str) -> list[Document]:
    documents = []
    for path in locations.find(target.root, patterns):
        try:
            content = worktree.read_bytes(target.root / path)
            documents.append(Document.of(path, content, schema_name))
        except Unreadable as error:
            documents.append(Document(path, unreadable=error))
    return documents
