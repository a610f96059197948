"""The phase artifacts follow their templates, and pass inherited fields on unchanged."""

from pathlib import Path

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.arreio.readers.artifact import (
    INPUT,
    LOG,
    MANIFEST,
    PLAN,
    Artifact,
)
from pytest_shipmanifest.profiles.arreio.readers.runs import (
    MADE_FROM,
    artifacts_of,
    each_artifact,
    judge_each,
    names_of,
)
from pytest_shipmanifest.profiles.arreio.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.readers.schema import MISSING, shown

ARTIFACTS = Criterion("artifacts", "", "arreio/artifacts")

_INHERITED = ("triage-id", "work-id", "work-branch", "input-shape", "interactionMode")


@ARTIFACTS.check("files-are-readable", clause="Schema")
def files_are_readable(target: Target) -> Findings:
    """Every artifact has a YAML header that can be read."""
    if not artifacts_of(target):
        raise NotRun("there is no artifact to judge")
    for artifact in artifacts_of(target):
        if problem := artifact.problem:
            fix = f"write it as the {artifact.kind.title} template does"
            yield Finding(problem.cause, artifact.path, problem.line, fix)


@ARTIFACTS.check("headers-are-valid", clause="Validation Rules")
@each_artifact(INPUT, MANIFEST, PLAN, LOG)
def headers_are_valid(artifact: Artifact) -> Findings:
    """An artifact's ids, branch, modes and status fit its schema."""
    for fault in artifact.header_faults:
        if artifact.quoted_in and fault.problem == MISSING:
            yield NotRun(f"the quoted Work Input leaves out `{fault.path[0]}`", artifact.path)
        else:
            yield artifact.finding(fault.path, str(fault), "correct the field")


@ARTIFACTS.check("bodies-are-valid", clause="Validation Rules")
@each_artifact(INPUT, MANIFEST, PLAN, LOG)
def bodies_are_valid(artifact: Artifact) -> Findings:
    """An artifact whose list is YAML fits its schema in full."""
    if artifact.kind.main_list in artifact.in_prose:
        raise NotRun(f"the {artifact.kind.title} is written in prose")
    for fault in artifact.body_faults:
        if (name := fault.path[0]) in artifact.in_prose:
            yield NotRun(f"the {artifact.kind.title}'s `{name}` is not YAML", artifact.path)
        else:
            yield artifact.finding(fault.path, str(fault), "correct the field")


@ARTIFACTS.check("files-are-named-by-id", clause="Schema")
@each_artifact(MANIFEST, PLAN, LOG)
def files_are_named_by_id(artifact: Artifact) -> Findings:
    """An artifact is saved under its own id."""
    name = artifact.kind.id_field
    if (own_id := artifact.section(name)) != Path(artifact.path).stem:
        message = f"{name} is {own_id}, which is not the file's name"
        yield artifact.finding((name,), message, "correct the id, or rename the file")


@ARTIFACTS.check("work-folder-exists", clause="Work Manifest")
@each_artifact(MANIFEST, PLAN, LOG)
def work_folder_exists(artifact: Artifact) -> Findings:
    """The work-id of a run names a work folder."""
    work_id = artifact.section("work-id")
    if not artifact.upstream and work_id not in artifact.work.folders:
        fix = "correct the work-id, or restore the folder"
        yield artifact.finding(("work-id",), f"there is no {TASKS_FOLDER}/{work_id}", fix)


@ARTIFACTS.check("chain-is-whole", clause="Validation Rules")
def chain_is_whole(target: Target) -> Findings:
    """A plan names a manifest that exists, and a log a plan."""
    saved = {(a.kind, name) for a in artifacts_of(target) for name in names_of(a)}
    phases = {kind for kind, _ in saved} - {INPUT}

    def has_its_source(artifact: Artifact) -> Findings:
        earlier = MADE_FROM[artifact.kind]
        if len(phases) == 1:
            raise NotRun("the repo keeps the artifacts of one phase only")
        if (earlier, wanted := artifact.section(earlier.id_field)) not in saved:
            fix = "correct the id, or restore the artifact"
            yield artifact.finding(
                (earlier.id_field,), f"there is no {earlier.title} {wanted}", fix
            )

    return judge_each(target, (PLAN, LOG), has_its_source)


@ARTIFACTS.check("chain-agrees", clause="Validation Rules")
@each_artifact(PLAN, LOG)
def chain_agrees(artifact: Artifact) -> Findings:
    """Ids, branch, input shape, modes and work state are the same along a run."""
    source = artifact.source()
    for name in (*_INHERITED, "executionMode", "work-state"):
        ours, theirs = artifact.get(name), source.get(name)
        if ours != theirs and artifact.is_valid(name) and source.is_valid(name):
            message = f"{name} is {shown(ours)}, but {shown(theirs)} in {source.path}"
            yield artifact.finding((name,), message, "inherit the value unchanged")
