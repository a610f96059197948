"""The documents at the merge base beside those of the work tree."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Notice, Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.checks.change_gate import (
    changes,
    lineage,
    provisions,
    waivers,
)
from pytest_shipmanifest.profiles.ship.checks.change_gate.changes import Change
from pytest_shipmanifest.profiles.ship.checks.change_gate.provisions import Provision
from pytest_shipmanifest.profiles.ship.cyberos.layouts import awaits_cyberos
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.profiles.ship.documents.loading import Document, Role
from pytest_shipmanifest.readers import files

Part = Literal["version", "chain", "resume", "obligations", "fields"]
Obstacle = Finding | Notice | NotRun

_VENDORED = (
    "a repo that only installs CyberOS has no history of this file: run without --ship-base "
    "here, and gate the repo that it comes from; or commit it with `git add --force`"
)


class Pair(NamedTuple):
    """One document, then and now."""

    before: Document
    after: Document
    origin: str
    spent_waivers: frozenset[str]
    old_section: loading.Section


@lru_cache(maxsize=2)
def pair(target: Target, role: Role) -> Pair | Obstacle:
    """The two, or why there is nothing to compare."""
    base, path = target.base, getattr(layout.of(target).documents, role)
    if base is None:
        return NotRun("there is no --ship-base to compare with")
    if path is None:
        return NotRun(f"{layout.of(target).source} ships no {role} document")
    if not files.is_inside(target.root, path):
        message = f"the {role} document is a link that leads out of the repo and its history"
        return Finding(message, path, fix="commit the file itself", about="outside")
    if base.ignores(real := lineage.real_path(base, path)):
        fix = _VENDORED if real.startswith(".cyberos/") else "stop ignoring it, and commit it"
        message = f"git ignores the {role} document, so there is no earlier one to compare with"
        return Finding(message, path, fix=fix, about="ignored")
    try:
        after = loading.read(target, role)
    except files.Missing as error:
        return _absent(target, base, role, error)
    except Unreadable as error:
        return loading.unreadable(target, role, error)
    old_settings = base.settings
    found = lineage.earlier(base, role, path, after.text, old_settings)
    if found is None:
        return Notice(f"{path} is new since {base.revision}, so no run relies on an earlier one")
    # Lossy, because a base that is not UTF-8 can no longer be fixed.
    text = files.decode(found[1].decode(errors="replace").encode())
    spent = frozenset(old_settings.waivers)
    section = loading.Section(old_settings.sentences.get(loading.SECTION_CHECK))
    return Pair(Document(found[0], text), after, base.last_change(found[0]), spent, section)


@lru_cache(maxsize=5)
def differences(target: Target, part: Part) -> dict[str, Change] | Obstacle:
    """The changes to one part, by fingerprint."""
    both = pair(target, role_of(part))
    if not isinstance(both, Pair):
        return both
    try:
        new = list(_reader(target, part, loading.Section.of(target))(both.after))
    except Unreadable as error:
        return loading.unreadable(target, role_of(part), error)
    try:
        found = changes.between(_reader(target, part, both.old_section)(both.before), new)
    except Unreadable as error:
        why = f"unreadable, so nothing can be compared: {error.at(both.before.path)}"
        found = [Change(Provision(("unreadable",), why, 1), None)]
    named: dict[str, Change] = {}
    taken = set(both.spent_waivers)
    for change in found:
        taken.add(fingerprint := waivers.fingerprint(change, part, both.origin, taken))
        named[fingerprint] = change
    return named


def role_of(part: Part) -> Role:
    return "contract" if part == "fields" else "workflow"


def _reader(
    target: Target, part: Part, section: loading.Section
) -> Callable[[Document], Iterable[Provision]]:
    own = list(target.settings.sentences.values())
    readers: dict[Part, Callable[[Document], Iterable[Provision]]] = {
        "version": provisions.version,
        "chain": provisions.chain,
        "resume": lambda document: provisions.resume_semantics(document, section),
        "obligations": lambda document: provisions.other_obligations(document, section, own),
        "fields": provisions.fields,
    }
    return readers[part]


def _absent(target: Target, base: Base, role: Role, error: files.Missing) -> Obstacle:
    finding = loading.unreadable(target, role, error)
    path = getattr(layout.of(target).documents, role)
    if awaits_cyberos(str(target.root)):
        message = f"the {role} document comes with .cyberos/, which git ignores"
        return Finding(message, path, fix=_VENDORED, about="ignored")
    if lineage.earlier(base, role, path, "", base.settings):
        message = f"the {role} document was deleted since {base.revision}"
        fix = f"restore it; if it moved, name it as `documents.{role}` in the settings"
        return Finding(message, path, fix=fix, about="deleted")
    # The document checks report this too, and only there can a baseline excuse it.
    return finding if role == "workflow" else NotRun(f"there is no {role} document, now or then")
