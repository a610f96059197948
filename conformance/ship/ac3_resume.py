"""AC3: a resume skips proven work, and only proven work."""

from contextlib import suppress
from pathlib import PurePosixPath

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents import loading, passages, rules, templates
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.profiles.ship.documents.rule_checks import must_state
from pytest_shipmanifest.profiles.ship.layout import POINTER
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.shape import BadChain
from pytest_shipmanifest.runs import anomalies, gates

AC3 = Criterion("AC3", "resume", "ac3", "ship_ac3")

# The limits of the Agent Skills specification.
_LONGEST_NAME, _LONGEST_DESCRIPTION = 64, 1024

must_state(
    AC3,
    "workflow-rehashes-artefacts",
    "The workflow requires every recorded artefact to be hashed again.",
    clause="1.3",
    model="On resume, every recorded artefact MUST be hashed again.",
    action=r"(re-?)?(hash|verif|check|comput|calculat)|compar|valid|sha256\(|sha-256|fresh",
    terms=(
        r"art[ei]fact|output|(recorded|the) files?\b",
        r"(every|each|all|any)\b(?! status)|recorded|re-?hash|steps",
        "(re-?)?hash|digest|checksum|sha",
    ),
)
must_state(
    AC3,
    "workflow-states-the-staleness-rule",
    "The workflow says that a mismatch makes its step and all later steps stale.",
    clause="1.3",
    model="A hash mismatch makes that step and all later steps stale.",
    action="stale|invalid|redo|re-?run|void|again|repeat|discard|thrown|done over|lose",
    terms=(
        r"later|subsequent|follow|after\b|onward|forward|downstream|everything|steps|so on",
        "mismatch|differ|changed|!=|hash|digest|art[ei]fact",
    ),
)
must_state(
    AC3,
    "discipline-points-to-resume-semantics",
    "The execution discipline points to the Resume semantics section.",
    clause="1.7",
    model='To resume a run, follow the "Resume semantics" section of the workflow document.',
    action=r"{title}|resum\w+\W(section|rules)|(about|on) resuming|how to resum",
    role="discipline",
)
must_state(
    AC3,
    "wrapper-looks-for-the-manifest-first",
    "The wrapper skill tells agents to look for the manifest before step 1.",
    clause="1.7",
    model="Before step 1, look for the task's manifest.",
    action=r"look|check|search|read|load|see|find|open|exist|resum|use\b|pick|glance",
    terms=(
        "manifest|ship.json|workflow/|shipmanifest resume",
        "before|prior|first|ahead|start|begin|step [01]",
    ),
    role="wrapper",
)


@AC3.check("workflow-chain-has-31-steps", ruling="D2", clause="1.1")
@loading.judges("workflow")
def workflow_chain_has_31_steps(target: Target, document: Document) -> Findings:
    """A `skill_chain` numbers its steps in a row, fits the schema, and has sound gates."""
    try:
        gates.require_sound(workflow.parse(document.text))
    except BadChain as error:
        yield Finding(error.cause, document.path, error.line, "correct the frontmatter")


@AC3.check("workflow-has-resume-semantics", ruling="D2", clause="1.7")
@loading.judges("workflow")
def workflow_has_resume_semantics(target: Target, document: Document) -> Findings:
    """The workflow has a section with the title Resume semantics."""
    title = rules.section_title(target)
    section = [
        block
        for block in passages.blocks_of(document.text)
        if any(passages.words(title) in passages.words(heading) for heading in block.headings)
    ]
    if not section:
        fix = f'add it, or give your own title as "{rules.SECTION_CHECK}" under [sentences]'
        yield Finding(f'there is no heading "{title}"', document.path, 1, fix)
    elif all(block.kind == "heading" for block in section):
        fix = "state the staleness rule and the version rule in it"
        yield Finding("the section is empty", document.path, section[0].line, fix)


@AC3.check("wrapper-is-a-valid-skill", ruling="D3", clause="1.7", level="should")
@loading.judges("wrapper")
def wrapper_is_a_valid_skill(target: Target, wrapper: Document) -> Findings:
    """SKILL.md has the `name` and `description` that the Agent Skills specification requires."""
    if (name := PurePosixPath(wrapper.path).name) != "SKILL.md":
        raise NotRun(f"the wrapper is {name}, which is not an Agent Skill")
    if faults := list(_skill_faults(wrapper)):
        yield from faults
        return
    with suppress(Unreadable):  # Claude Code's pointer to it is optional
        pointer = Document(POINTER, files.read_text(target.root / POINTER))
        yield from _skill_faults(pointer)
        if templates.is_outdated_pointer(pointer.text, wrapper.text, wrapper.path):
            fix = "delete it, and run `shipmanifest install`"
            yield Finding("its frontmatter is no longer the wrapper's", POINTER, 1, fix, "old")


def _skill_faults(document: Document) -> Findings:
    folder, fields = PurePosixPath(document.path).parent, frontmatter.fields(document.text)
    name, description = (frontmatter.text_field(fields, key) for key in ("name", "description"))
    faults = {}
    if not name:
        faults["name"] = "the frontmatter gives no `name`"
    elif (
        len(name) > _LONGEST_NAME
        or name != name.lower()
        or not all(map(str.isalnum, name.split("-")))
    ):
        shape = "lower-case letters and digits, with single hyphens between them"
        faults["name"] = f"`name` must be at most {_LONGEST_NAME} {shape}"
    elif folder.parent.name == "skills" and name != folder.name:
        faults["name"] = f"`name` must be that of the skill's folder, {folder.name}"
    if not (description or "").strip():
        faults["description"] = "the frontmatter gives no `description`"
    elif len(str(description).strip()) > _LONGEST_DESCRIPTION:
        faults["description"] = f"`description` is over {_LONGEST_DESCRIPTION} characters long"
    for key, message in faults.items():
        fix = f"correct `{key}` in the frontmatter: agents find the skill by it"
        yield Finding(message, document.path, fields.lines.get(key, 1), fix, key)


@AC3.check(
    "manifests-on-disk-skip-only-conditional-steps", ruling="R9", clause="1.3", level="should"
)
def manifests_on_disk_skip_only_conditional_steps(target: Target) -> Findings:
    """No manifest skips a step that has no condition."""
    fix = "do the step, or give it a `condition` in the workflow's chain"
    return on_disk.run_findings(target, anomalies.skipped_without_a_condition, fix)


@AC3.check("manifests-on-disk-have-their-artefacts", ruling="R6", clause="1.3", level="should")
def manifests_on_disk_have_their_artefacts(target: Target) -> Findings:
    """Each artefact that a manifest records exists."""
    fix = "restore the file, or resume the run: it goes back to that step"
    return on_disk.run_findings(target, anomalies.without_its_artefact, fix)
