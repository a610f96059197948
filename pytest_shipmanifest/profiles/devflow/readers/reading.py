"""The target's profiles and task states, each read once, and rules applied to each in turn."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Findings, Judge, Target, of_one_file
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.profiles.devflow.readers import locations
from pytest_shipmanifest.profiles.devflow.readers.document import Document

Rule = Callable[[Document, Target], Findings]
# The fields that must be valid before a rule can run. With None, it runs on every file.
Needs = Sequence[str] | None


@lru_cache(maxsize=1)
def profiles(target: Target) -> list[Document]:
    return _read(target, locations.PROFILES, "devflow-profile")


@lru_cache(maxsize=1)
def task_states(target: Target) -> list[Document]:
    return _read(target, locations.TASK_STATES, "devflow-task")


def configs(target: Target) -> list[Document]:
    return _read(target, locations.CONFIGS, "devflow-config")


def each_profile(needs: Needs = ()) -> Callable[[Rule], Judge]:
    """Turn a rule about one shared profile into a check."""
    return partial(_as_check, profiles, "shared profile", needs)


def each_task(needs: Needs = ("schemaVersion", "status")) -> Callable[[Rule], Judge]:
    """Turn a rule about one task state into a check."""
    return partial(_as_check, task_states, "task state", needs)


def _as_check(
    documents_of: Callable[[Target], list[Document]], kind: str, needs: Needs, rule: Rule
) -> Judge:
    def judge(target: Target) -> Findings:
        if not documents_of(target):
            raise NotRun(f"the repo has no {kind}")
        for document in documents_of(target):
            if needs is not None and not document.has_valid(*needs):
                yield NotRun(f"the {kind} is malformed", document.path)
            else:
                yield from of_one_file(document.path, partial(rule, document, target))

    judge.__doc__ = rule.__doc__
    return judge


def _read(target: Target, patterns: Iterable[str], schema_name: str) -> list[Document]:
    documents = []
    for path in locations.find(target.root, patterns):
        try:
            content = worktree.read_bytes(target.root / path)
            documents.append(Document.of(path, content, schema_name))
        except Unreadable as error:
            documents.append(Document(path, unreadable=error))
    return documents
