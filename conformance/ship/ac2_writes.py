"""AC2: every step is written down, atomically."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents.rule_checks import must_state
from pytest_shipmanifest.runs import anomalies

AC2 = Criterion("AC2", "atomic writes", "ac2", "ship_ac2")

must_state(
    AC2,
    "workflow-writes-after-every-step",
    "The workflow requires a write after every completed, failed and skipped step.",
    clause="1.2",
    model="The manifest MUST be written after every completed, failed or skipped step.",
    action="(re)?writ|sav|persist|updat|record|entr|up to date|in the manifest",
    terms=("manifest|ship.json", r"skip|outcome|(after|end of|per|whenever|for) (\S+ ){0,5}step"),
)
must_state(
    AC2,
    "workflow-writes-atomically",
    "The workflow requires each write to go to a temporary file, which is then renamed.",
    clause="1.2",
    model="Each write MUST go to a temporary file, which is then renamed over the manifest.",
    action="te?mp|nonce|scratch|staging|sibling|throwaway|elsewhere|beside|new file",
    terms=("renam|mov|mv|replac|swap|atomic",),
)


@AC2.check("manifests-on-disk-have-no-gaps", ruling="W1", clause="1.2", level="should")
def manifests_on_disk_have_no_gaps(target: Target) -> Findings:
    """No manifest records a step after one that was never recorded."""
    fix = "resume the run: it goes back to the first step that is missing"
    return on_disk.run_findings(target, anomalies.after_a_gap, fix)
