"""The target's phase artifacts, linked by their ids into runs."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Findings, Judge, Target, of_one_file
from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.profiles.arreio.readers import artifact_parser
from pytest_shipmanifest.profiles.arreio.readers.artifact import (
    INPUT,
    LOG,
    MANIFEST,
    PLAN,
    Artifact,
    Kind,
)
from pytest_shipmanifest.profiles.arreio.readers.work import read_text, work_of
from pytest_shipmanifest.profiles.arreio.reference.contract import ARTIFACTS_FOLDER

Rule = Callable[[Artifact], Findings]

MADE_FROM = {PLAN: MANIFEST, LOG: PLAN}

_KIND_IN_FOLDER = {f".{kind.phase}": kind for kind in (MANIFEST, PLAN, LOG)}


@lru_cache(maxsize=1)
def artifacts_of(target: Target) -> list[Artifact]:
    found = [artifact for path in _paths(target.root) if (artifact := _read(target, path))]
    manifests = [artifact for artifact in found if artifact.kind is MANIFEST]
    found += [quote for manifest in manifests for quote in artifact_parser.quoted_inputs(manifest)]
    by_id = {(a.kind, name): a for a in found if not a.problem for name in names_of(a)}
    for artifact in found:
        if earlier := MADE_FROM.get(artifact.kind):
            artifact.upstream = by_id.get((earlier, artifact.text(earlier.id_field) or ""))
    return found


def names_of(artifact: Artifact) -> set[str]:
    """Its id and its file's name. They should be the same, and a link may use either."""
    stem = Path(artifact.path).stem
    return {stem, artifact.text(artifact.kind.id_field) or stem}


def readable(target: Target, *kinds: Kind) -> list[Artifact]:
    return [a for a in artifacts_of(target) if a.kind in kinds and not a.problem]


def judge_each(target: Target, kinds: tuple[Kind, ...], rule: Rule) -> Findings:
    """A rule that raises `NotRun` skips only that artifact."""
    artifacts = readable(target, *kinds)
    if not artifacts:
        raise NotRun(f"there is no {kinds[0].title if len(kinds) == 1 else 'artifact'} to judge")
    for artifact in artifacts:
        yield from of_one_file(artifact.path, partial(rule, artifact))


def each_artifact(*kinds: Kind) -> Callable[[Rule], Judge]:
    """Make a check of a rule about one artifact."""

    def make_check(rule: Rule) -> Judge:
        def judge(target: Target) -> Findings:
            return judge_each(target, kinds, rule)

        judge.__doc__ = rule.__doc__
        return judge

    return make_check


def _paths(root: Path) -> Iterator[Path]:
    left_out = checkout.left_out_paths(root, f"{ARTIFACTS_FOLDER}/**/[!.]*")
    for path in sorted({*(root / ARTIFACTS_FOLDER).rglob("[!.]*"), *map(root.joinpath, left_out)}):
        is_document = path.suffix.lower() in (".md", ".yaml", ".yml")
        is_artifact = path.parent.name != ".review" and path.stem.lower() not in ("index", "readme")
        if is_document and is_artifact:
            yield path


def _read(target: Target, path: Path) -> Artifact | None:
    """The spec gives a Work Input no folder, so it is known by its name or its `type`."""
    kind = _KIND_IN_FOLDER.get(path.parent.name)
    if path.stem.lower().endswith("input"):
        kind = INPUT
    artifact = Artifact(kind or INPUT, path.relative_to(target.root).as_posix(), work_of(target))
    try:
        text = read_text(path)
        kind = kind or (INPUT if artifact_parser.is_input(text) else None)
        if kind:
            artifact_parser.parse_into(artifact, text)
    except Unreadable as problem:
        artifact.problem = problem
    return artifact if kind else None
