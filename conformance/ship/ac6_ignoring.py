"""AC6: manifests stay out of git."""

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Level, Target
from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.profiles.ship.checks import ignore_file
from pytest_shipmanifest.reference.contract import MANIFEST_SUFFIX, STATE_FOLDER

AC6 = Criterion("AC6", "ignore rules", "ac6", "ship_ac6")


@AC6.check("manifests-are-ignored", ruling="I1", clause="1.5")
def manifests_are_ignored(target: Target) -> Findings:
    """The ignore file exists, and makes git ignore manifests."""
    return ignore_file.unignored_manifests(target.root)


@AC6.check("no-manifest-is-tracked", ruling="I1", clause="1.5")
def no_manifest_is_tracked(target: Target) -> Findings:
    """No manifest is tracked by git."""
    for path in checkout.tracked(target.root, f"{STATE_FOLDER}/**/*{MANIFEST_SUFFIX}"):
        yield Finding("git tracks this manifest", path, fix="untrack it with `git rm --cached`")


@AC6.check("temporary-files-are-ignored", ruling="I3", clause="1.5", level="should")
def temporary_files_are_ignored(target: Target) -> Findings:
    """Git ignores the temporary file that a killed write leaves."""
    return ignore_file.unignored_temp_files(target.root)


@AC6.check("only-run-state-is-ignored", ruling="I3", clause="1.5", level="should")
def only_run_state_is_ignored(target: Target) -> Findings:
    """The ignore rules hide neither the ignore file nor the artefacts beside it."""
    return ignore_file.hidden_neighbours(target.root)


@AC6.check("installer-scaffolds-the-ignore-file", ruling="I2", clause="1.5")
def installer_scaffolds_the_ignore_file(target: Target) -> Findings:
    """The repo's installer passes the `must` cases of the `install` op."""
    return _installer_findings(target, "must")


@AC6.check("installer-ignores-only-run-state", ruling="I3", clause="1.5", level="should")
def installer_ignores_only_run_state(target: Target) -> Findings:
    """The repo's installer passes the `should` cases of the `install` op."""
    return _installer_findings(target, "should")


def _installer_findings(target: Target, level: Level) -> Findings:
    if not target.settings.installer:
        raise NotRun("the `installer` setting names no command to test")
    from pytest_shipmanifest.profiles.ship.checks import installer

    return installer.findings(target, level)
