"""AC3: a resume skips proven work, and only proven work."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents import outline
from pytest_shipmanifest.profiles.ship.documents.statements import stated
from pytest_shipmanifest.runs import anomalies

AC3 = Criterion("AC3", "resume", "ac3", "ship_ac3")


@AC3.check("workflow-chain-has-31-steps", ruling="D2", clause="1.1")
def workflow_chain_has_31_steps(target: Target) -> Findings:
    """A `skill_chain` numbers its steps in a row, fits the schema, and has sound gates."""
    return outline.chain_faults(target)


@AC3.check("workflow-has-resume-semantics", ruling="D2", clause="1.7")
def workflow_has_resume_semantics(target: Target) -> Findings:
    """The workflow has a section with the title Resume semantics."""
    return outline.missing_section(target)


@AC3.check("workflow-rehashes-artefacts", ruling="D2", clause="1.3")
def workflow_rehashes_artefacts(target: Target) -> Findings:
    """The workflow requires every recorded artefact to be hashed again."""
    return stated(target, "ac3/workflow-rehashes-artefacts")


@AC3.check("workflow-states-the-staleness-rule", ruling="D2", clause="1.3")
def workflow_states_the_staleness_rule(target: Target) -> Findings:
    """The workflow says that a mismatch makes its step and all later steps stale."""
    return stated(target, "ac3/workflow-states-the-staleness-rule")


@AC3.check("discipline-points-to-resume-semantics", ruling="D3", clause="1.7")
def discipline_points_to_resume_semantics(target: Target) -> Findings:
    """The execution discipline points to the Resume semantics section."""
    return stated(target, "ac3/discipline-points-to-resume-semantics")


@AC3.check("wrapper-looks-for-the-manifest-first", ruling="D3", clause="1.7")
def wrapper_looks_for_the_manifest_first(target: Target) -> Findings:
    """The wrapper skill tells agents to look for the manifest before step 1."""
    return stated(target, "ac3/wrapper-looks-for-the-manifest-first")


@AC3.check("wrapper-is-a-valid-skill", ruling="D3", clause="1.7", level="should")
def wrapper_is_a_valid_skill(target: Target) -> Findings:
    """SKILL.md has the `name` and `description` that the Agent Skills specification requires."""
    return outline.skill_faults(target)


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
