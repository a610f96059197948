"""The shared profile is committed, and the files of one checkout are not."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.devflow.checks import sharing

GIT = Criterion("git", "ignore rules", "dev-flow/git")


@GIT.check("profile-is-shared", clause="ADR 0027")
def profile_is_shared(target: Target) -> Findings:
    """No ignore rule keeps the shared profile out of git."""
    return sharing.ignored_profiles(target.root)


@GIT.check("local-files-are-ignored", clause="ADR 0027")
def local_files_are_ignored(target: Target) -> Findings:
    """Git ignores each overlay, INIT state and task state on disk."""
    return sharing.unignored_local_files(target.root)


@GIT.check("no-local-file-is-tracked", clause="ADR 0027")
def no_local_file_is_tracked(target: Target) -> Findings:
    """Git tracks no overlay, INIT state or task state."""
    return sharing.tracked_local_files(target.root)


@GIT.check("future-files-are-ignored", clause="ADR 0027", level="should")
def future_files_are_ignored(target: Target) -> Findings:
    """The ignore rules also cover the kinds of local file that do not exist yet."""
    return sharing.missing_ignore_rules(target.root)
