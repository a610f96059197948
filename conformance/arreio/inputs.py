"""A Work Input has one shape, and the Work Manifest repeats it."""

from collections import defaultdict

from pytest_shipmanifest.errors import NotRun, Refused
from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.arreio.readers.artifact import INPUT, MANIFEST, Artifact
from pytest_shipmanifest.profiles.arreio.readers.runs import each_artifact, judge_each, readable
from pytest_shipmanifest.profiles.arreio.reference import shapes
from pytest_shipmanifest.readers.schema import shown

INPUTS = Criterion("inputs", "", "arreio/inputs")


@INPUTS.check("one-shape-resolves", clause="Work Input")
@each_artifact(INPUT)
def one_shape_resolves(work_input: Artifact) -> Findings:
    """Exactly one of plan-id, task-file and ad-hoc is set, and what it names exists."""
    if work_input.quoted_in and not shapes.SHAPES.keys() & work_input.fields:
        raise NotRun("the quotation of the Work Input leaves out its shape")
    try:
        shapes.resolve(work_input.fields, work_input.work.plans)
    except Refused as why:
        where = tuple(shapes.given_fields(work_input.fields)[-1:])
        fix = "name one plan or one task file that exists, or describe the work"
        yield work_input.finding(where, str(why), fix, "shape")


@INPUTS.check("manifest-agrees", clause="Work Manifest")
def manifest_agrees(target: Target) -> Findings:
    """A manifest has the shape, the plan and the interaction mode of its Work Input."""
    by_work = defaultdict(list)
    for manifest in readable(target, MANIFEST):
        by_work[manifest.text("work-id")].append(manifest)

    def agrees_with_its_manifest(work_input: Artifact) -> Findings:
        inherited = _inherited_fields(work_input)
        # A saved input names no manifest, so any later one of the same work may be its own.
        later = [m for m in by_work[inherited.get("work-id")] if not work_input.is_newer_than(m)]
        candidates = [work_input.quoted_in] if work_input.quoted_in else later
        if not candidates:
            raise NotRun("no manifest can be tied to this Work Input")
        manifest = min(candidates, key=lambda candidate: len(_differences(inherited, candidate)))
        for name in _differences(inherited, manifest):
            message = (
                f"{name} is {shown(manifest.get(name))}, but the input gives {inherited[name]}"
            )
            yield manifest.finding((name,), message, "take the value from the Work Input")

    return judge_each(target, (INPUT,), agrees_with_its_manifest)


def _inherited_fields(work_input: Artifact) -> dict[str, str]:
    try:
        resolved = shapes.resolve(work_input.fields, work_input.work.plans)
    except Refused:
        raise NotRun("the Work Input's shape cannot be resolved") from None
    mode = work_input.get("interactionMode") if work_input.is_valid("interactionMode") else None
    fields = {"input-shape": resolved.shape, "work-id": resolved.work_id, "interactionMode": mode}
    return {name: value for name, value in fields.items() if value}


def _differences(inherited: dict[str, str], manifest: Artifact) -> list[str]:
    return [
        n for n, value in inherited.items() if manifest.is_valid(n) and manifest.get(n) != value
    ]
