"""The shared profile is well formed, portable, and exactly what a user approved."""

from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.devflow.checks import portability
from pytest_shipmanifest.profiles.devflow.readers import locations
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.readers.reading import configs, each_profile
from pytest_shipmanifest.profiles.devflow.reference import receipts
from pytest_shipmanifest.readers.schema import Fault

from .git import uses_git

PROFILE = Criterion("profile", "approval", "dev-flow/profile")

_RESTORE = "restore the approved file, or approve the change through `$dev-flow init`"


@PROFILE.check("something-to-judge", clause="ADR 0027")
def something_to_judge(target: Target) -> Findings:
    """The repo has a readable configuration file, a shared profile or a local state file."""
    for config in configs(target):
        yield from config.schema_findings("correct the file, or run dev-flow's `init` again")
    # An overlay or an INIT state is checked only against git's ignore rules.
    local = locations.LOCAL if uses_git(target.root) else locations.TASK_STATES
    if not locations.find(target.root, (*locations.CONFIGS, *locations.PROFILES, *local)):
        message = "the repo has no dev-flow configuration file, shared profile or local state"
        fix = "run `$dev-flow init`, or point --ship-target at the repo that uses dev-flow"
        yield Finding(message, fix=fix, can_be_baselined=False)


@PROFILE.check("shape", clause="ADR 0027")
@each_profile(needs=None)
def shape(profile: Document, target: Target) -> Findings:
    """The profile can be read, and has an identity, a revision, decisions and a digest."""
    return profile.schema_findings(_RESTORE)


@PROFILE.check("known-version", clause="ADR 0027", level="should")
@each_profile(needs=["schemaVersion"])
def known_version(profile: Document, target: Target) -> Findings:
    """The profile has schema version 1, for which these checks were written."""
    if (version := profile.data["schemaVersion"]) != 1:
        fault = Fault(("schemaVersion",), f"is {version}, and was judged as version 1")
        yield from profile.findings([fault], "if dev-flow wrote this version, upgrade this plugin")


@PROFILE.check("content-digest", clause="ADR 0027")
@each_profile(needs=["contentDigest"])
def content_digest(profile: Document, target: Target) -> Findings:
    """`contentDigest` is the digest of `content`."""
    return profile.findings(receipts.content_faults(profile.data), _RESTORE)


@PROFILE.check("approval-receipt", clause="ADR 0027")
@each_profile(needs=receipts.PROFILE_BINDINGS)
def approval_receipt(profile: Document, target: Target) -> Findings:
    """An intact receipt binds a user and a time to this identity, revision and digest."""
    return profile.findings(receipts.profile_approval_faults(profile.data), _RESTORE)


@PROFILE.check("no-absolute-path", clause="ADR 0027")
@each_profile()
def no_absolute_path(profile: Document, target: Target) -> Findings:
    """The profile contains no path that belongs to its author's machine."""
    fix = "make it relative to the repo, or move it to the local overlay"
    return profile.findings(portability.absolute_paths(profile.data), fix)
