"""The shared profile is well formed, portable, and exactly what a user approved."""

from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.devflow.checks import portability, sharing
from pytest_shipmanifest.profiles.devflow.readers import locations
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.readers.reading import configs, each_profile
from pytest_shipmanifest.profiles.devflow.reference import receipts
from pytest_shipmanifest.readers.schema import Fault

PROFILE = Criterion("profile", "approval", "dev-flow/profile")

_RESTORE = "restore the approved file, or approve the change through `$dev-flow init`"


@PROFILE.check("something-to-judge", clause="ADR 0027")
def something_to_judge(target: Target) -> Findings:
    """The repo has a readable configuration file, a shared profile or a local state file."""
    for config in configs(target):
        yield from config.schema_findings("correct the file, or run dev-flow's `init` again")
    # Of an overlay or an INIT state, only its place in git can be judged.
    local = locations.LOCAL if sharing.uses_git(target.root) else locations.TASK_STATES
    if not locations.find(target.root, (*locations.CONFIGS, *locations.PROFILES, *local)):
        message = "the repo has no dev-flow configuration file, shared profile or local state"
        fix = "run `$dev-flow init`, or point --ship-target at the repo that uses dev-flow"
        yield Finding(message, fix=fix, can_be_baselined=False)


@PROFILE.check("shape", clause="ADR 0027")
def shape(target: Target) -> Findings:
    """The profile can be read, and has an identity, a revision, decisions and a digest."""
    return each_profile(target, lambda profile: profile.schema_findings(_RESTORE), needs=None)


@PROFILE.check("known-version", clause="ADR 0027", level="should")
def known_version(target: Target) -> Findings:
    """The profile has schema version 1, for which these checks were written."""

    def rule(profile: Document) -> Findings:
        if (version := profile.data["schemaVersion"]) != 1:
            fault = Fault(("schemaVersion",), f"is {version}, and was judged as version 1")
            yield from profile.findings([fault], "if dev-flow wrote this version, update the kit")

    return each_profile(target, rule, needs=["schemaVersion"])


@PROFILE.check("content-digest", clause="ADR 0027")
def content_digest(target: Target) -> Findings:
    """`contentDigest` is the digest of `content`."""

    def rule(profile: Document) -> Findings:
        return profile.findings(receipts.content_faults(profile.data), _RESTORE)

    return each_profile(target, rule, needs=["contentDigest"])


@PROFILE.check("approval-receipt", clause="ADR 0027")
def approval_receipt(target: Target) -> Findings:
    """An intact receipt binds a user and a time to this identity, revision and digest."""

    def rule(profile: Document) -> Findings:
        return profile.findings(receipts.profile_approval_faults(profile.data), _RESTORE)

    return each_profile(target, rule, needs=receipts.PROFILE_BINDINGS)


@PROFILE.check("no-absolute-path", clause="ADR 0027")
def no_absolute_path(target: Target) -> Findings:
    """The profile contains no path that belongs to its author's machine."""

    def rule(profile: Document) -> Findings:
        fix = "make it relative to the repo, or move it to the local overlay"
        return profile.findings(portability.absolute_paths(profile.data), fix)

    return each_profile(target, rule)
