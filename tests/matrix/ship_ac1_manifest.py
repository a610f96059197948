"""Faults in what is taken for a manifest."""

import re

from tests.matrix.ship_faults import fault, faults
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_files import KINDS, NULLABLE, STEP_STATUSES

DAY, TIME, ZONE = r"\d{4}-\d\d-\d\d", r"T\d\d:\d\d:\d\d", r"(Z|[-+]\d\d:\d\d)"


def fields_of(*kinds):
    return [field for field, kind in KINDS.items() if kind in kinds]


@fault("M1", each=list(KINDS))
class MayLack(Plain):
    def may_lack(self, field):
        return field == self.it


@fault("M1", each=list(KINDS))
class TakesAnyValueFor(Plain):
    def fits(self, field, value):
        return (field == self.it and value is not None) or super().fits(field, value)


@fault("M1", each=[field for field in KINDS if field not in NULLABLE])
class TakesNullFor(Plain):
    def fits(self, field, value):
        return (field == self.it and value is None) or super().fits(field, value)


@fault("M1", each=NULLABLE)
class RejectsNullFor(Plain):
    def fits(self, field, value):
        return (field, value) != (self.it, None) and super().fits(field, value)


def takes(name, fields, is_taken):
    """A fault for each field: one more kind of value passes there, and only there."""

    def fits(self, field, value):
        return (field == self.it and is_taken(value)) or Plain.fits(self, field, value)

    faults("M1", "fits", {f"takes-{name}": fits}, each=fields)


def matching(pattern):
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value)


NUMBERS, STEP_NUMBERS = fields_of("step_number", "count"), fields_of("step_number")
takes("true", NUMBERS, lambda value: value is True)
takes("a-fraction", NUMBERS, lambda value: type(value) is float and 1 <= value <= 31)
takes("digits-as-text", NUMBERS, matching(r"\d+"))
takes("zero", STEP_NUMBERS, lambda value: value == 0)
takes("32", STEP_NUMBERS, lambda value: value == 32)
takes("a-negative", NUMBERS, lambda value: type(value) is int and value < 0)
takes("a-number", fields_of("text"), lambda value: type(value) in (int, float))
takes("upper-case", fields_of("digest"), matching("[0-9a-fA-F]{64}"))
takes("any-64-characters", fields_of("digest"), matching("[0-9a-z]{64}"))
takes("too-few-digits", fields_of("digest"), matching("[0-9a-f]{1,64}"))
takes("too-many-digits", fields_of("digest"), matching("[0-9a-f]{64,}"))
takes("a-final-newline", fields_of("digest"), matching("[0-9a-f]{64}\n"))
takes("a-prefix", fields_of("digest"), matching(".*[^0-9a-f][0-9a-f]{64}"))
takes("a-bare-date", fields_of("timestamp"), matching(DAY))
takes("an-impossible-date", fields_of("timestamp"), matching(DAY + TIME + ZONE))
takes("epoch-seconds", fields_of("timestamp"), lambda value: type(value) is int)
takes("empty-text", fields_of("digest", "timestamp", "gate"), lambda value: value == "")
takes("an-empty-object", ["steps"], lambda value: value == {})
takes("a-list", ["hitl"], lambda value: isinstance(value, list))
takes("skipped", ["steps.status"], lambda value: value == "skipped")
takes("stale", ["steps.status"], lambda value: value == "stale")
takes("an-underscore", ["steps.status"], lambda value: value == "skipped_conditional")
takes("capitals", ["steps.status"], lambda value: str(value).lower() in STEP_STATUSES)
takes("a-substring", ["steps.status"], lambda value: str(value) in " ".join(STEP_STATUSES))
takes("any-revision", ["manifest_version"], matching(r"ship-manifest@\d+"))
takes("a-longer-name", ["manifest_version"], matching(r"ship-manifest@1.*"))
takes("false", ["hitl.gate", "steps.verdict"], lambda value: value is False)


@fault(
    "M1",
    each={
        "step-1": ("current_step", 1),
        "step-31": ("current_step", 31),
        "index-31": ("steps.index", 31),
        "count-0": ("routed_back_count", 0),
        "no-steps": ("steps", []),
        "pending": ("steps.status", "pending"),
        "failed": ("steps.status", "failed"),
        "review-gate": ("hitl.gate", "review_approval"),
        "final-gate": ("hitl.gate", "final_acceptance"),
    },
)
class Rejects(Plain):
    def fits(self, field, value):
        return (field, value) != self.it and super().fits(field, value)


@fault(
    "M1",
    each={
        "task-id": ("task_id", r"TASK-[A-Z]+-\d+"),
        "version": ("workflow_version", r"\d+\.\d+\.\d+"),
        "verdict": ("steps.verdict", "pass|fail"),
    },
)
class DemandsAFormOf(Plain):
    def fits(self, field, value):
        is_odd = field == self.it[0] and isinstance(value, str) and not matching(self.it[1])(value)
        return not is_odd and super().fits(field, value)


faults("M1", "TIMESTAMP", {
    "rejects-z": DAY + TIME + r"(\.\d+)?[-+]\d\d:\d\d",
    "rejects-western-offsets": DAY + TIME + r"(\.\d+)?(Z|\+\d\d:\d\d)",
    "rejects-fractions": DAY + TIME + ZONE,
    "rejects-nanoseconds": DAY + TIME + r"(\.\d{1,6})?" + ZONE,
    "takes-only-milliseconds": DAY + TIME + r"(\.\d{3})?" + ZONE,
})  # fmt: skip
faults("M1", "is_on_the_calendar", {
    "rolls-february-30-over": lambda self, t: "01" <= t[5:7] <= "12" and "01" <= t[8:10] <= "31",
    "has-no-leap-day": lambda self, t: "-02-29" not in t and Plain.is_on_the_calendar(self, t),
    "has-a-leap-day-each-year": lambda self, t: "-02-29" in t or Plain.is_on_the_calendar(self, t),
    "checks-no-clock": lambda self, t: Plain.is_on_the_calendar(self, t[:10]),
})  # fmt: skip
faults("M1", "is_timestamp", {
    "ignores-text-after-a-timestamp": lambda self, value: Plain.is_timestamp(self, value)
    or Plain.is_timestamp(self, str(value)[:20])
    or Plain.is_timestamp(self, str(value)[:25]),
})  # fmt: skip
faults("M1", "is_count", {
    "caps-the-count": lambda self, value: Plain.is_count(self, value) and value <= 31,
})  # fmt: skip
faults("M1", "steps_to_validate", {
    "checks-only-the-first-step": lambda self, steps: steps[:1],
    "skips-the-first-step": lambda self, steps: steps[1:],
    "skips-the-last-step": lambda self, steps: steps[:-1],
    "checks-only-the-ends": lambda self, steps: steps[:1] + steps[-1:],
    "skips-steps-that-are-no-objects": lambda self, steps: [s for s in steps if type(s) is dict],
    "skips-null-steps": lambda self, steps: [s for s in steps if s is not None],
})  # fmt: skip


@fault("M1", each=STEP_STATUSES)
class SkipsStepsThatAre(Plain):
    def steps_to_validate(self, steps):
        return [s for s in steps if not isinstance(s, dict) or s.get("status") != self.it]


@fault("M1", each={"null": type(None), "list": list, "text": str})
class CrashesOn(Plain):
    def is_object(self, value):
        return isinstance(value, dict | self.it)


@fault("M1", each=["steps.status", "hitl.gate"])
class CrashesOnAnUnhashable(Plain):
    def fits(self, field, value):
        if field == self.it:
            hash(value)
        return super().fits(field, value)


@fault("M2")
class DemandsStepsWithNoGaps(Plain):
    def errors(self, manifest):
        return super().errors(manifest) or [
            "steps has a gap" for n, step in enumerate(manifest["steps"], 1) if step["index"] != n
        ]


@fault("M2")
class DemandsAnEntryForTheCurrentStep(Plain):
    def errors(self, manifest):
        if errors := super().errors(manifest):
            return errors
        return ["current_step"] * (manifest["current_step"] > len(manifest["steps"]) + 1)


@fault("M3", each={"manifest": "", "step": "steps", "hitl": "hitl"})
class RejectsUnknownFieldsIn(Plain):
    def errors_in(self, part, prefix):
        unknown = [name for name in part if f"{prefix}.{name}".lstrip(".") not in KINDS]
        return super().errors_in(part, prefix) + (unknown if prefix == self.it else [])


fault("M3", each={"step": "steps", "manifest": ""}, ops="resume", criteria="ac1 ac3")(
    type("ResumeRejectsUnknownFieldsIn", (RejectsUnknownFieldsIn,), {})
)


@fault("M3", ops="resume", criteria="ac1 ac3")
class NeedsItsOwnExtraField(Plain):
    def carry_on(self, manifest):
        return super().carry_on(manifest) if "task_file" in manifest else self.run_at(1)


@fault("M4", ops="validate")
class DemandsStepsInOrder(Plain):
    def errors(self, manifest):
        if errors := super().errors(manifest):
            return errors
        indices = [step["index"] for step in manifest["steps"]]
        return ["steps is out of order"] * (indices != sorted(indices))


faults("M4", "entries", {
    "takes-position-for-index": lambda self, m: dict(enumerate(m["steps"], 1)),
    "closes-gaps": lambda self, m: dict(enumerate(sorted(m["steps"], key=lambda s: s["index"]), 1)),
    "stops-at-current-step": lambda self, m: {
        s["index"]: s for s in m["steps"] if s["index"] <= m["current_step"]
    },
    "distrusts-steps-from-the-future": lambda self, m: {
        s["index"]: s for s in m["steps"] if (s["completed_at"] or "") <= m["updated_at"]
    },
    "needs-a-completion-time": lambda self, m: {
        s["index"]: s for s in m["steps"] if s["completed_at"]
    },
})  # fmt: skip
faults("M4", "first_unresolved", {
    "goes-on-after-the-highest": lambda self, steps: max(steps, default=0) % self.chain.last + 1,
    "never-goes-below-current-step": lambda self, entries: max(
        Plain.first_unresolved(self, entries) or self.chain.last, self.manifest["current_step"]
    ),
})  # fmt: skip
faults("M4", "first_stale", {
    "takes-the-first-stale-in-the-list": lambda self, entries: next(
        (e["index"] for e in self.hashed(entries) if self.is_stale(e)), None
    ),
    "takes-the-oldest-stale": lambda self, entries: min(
        ((e["completed_at"] or "", e["index"]) for e in self.hashed(entries) if self.is_stale(e)),
        default=(0, None),
    )[1],
})  # fmt: skip


@fault("M4")
class ExpiresOldManifests(Plain):
    def carry_on(self, manifest):
        return self.run_at(1) if manifest["updated_at"] < "2020" else super().carry_on(manifest)


@fault("M5", each=["an index twice", "another task_id", "a path alone", "a digest alone"])
class Trusts(Plain):
    def contradictions(self, manifest):
        return [what for what in super().contradictions(manifest) if what != self.it]

    def is_stale(self, entry):
        return bool(entry["artefact_sha256"]) and super().is_stale(entry)


@fault("M5")
class TrustsTheFirstOfTwoEntries(Trusts):
    def contradictions(self, manifest):
        return [what for what in Plain.contradictions(self, manifest) if what != "an index twice"]

    def entries(self, manifest):
        return {step["index"]: step for step in reversed(manifest["steps"])}


@fault("M5", each=["task_sha256", "steps.status", "hitl.gate"], ops="validate")
class DoesNotName(Plain):
    def error_about(self, field):
        return "invalid manifest" if field == self.it else super().error_about(field)


@fault(
    "M1",
    each={
        "any-digit": r"[\da-f]{64}",
        "a-hex-literal": r"(?=.{64}\Z)(0x)?[0-9a-f]+",
        "spaces-between-bytes": r"(?=.{64}\Z)([0-9a-f]{2} *)+",
        "a-newline-within-the-length": r"(?s)(?=.{64}\Z)[0-9a-f]+\n?",
    },
)
class TakesInADigest(Plain):
    def is_digest(self, value):
        return isinstance(value, str) and bool(re.fullmatch(self.it, value))


@fault("M1", each=["-04-31", "-03-00"])
class TakesTheDay(Plain):
    def is_on_the_calendar(self, timestamp):
        return self.it in timestamp or super().is_on_the_calendar(timestamp)


@fault(
    "M1",
    each={
        "done-with-no-time": lambda p: p.get("status") == "done" and not p.get("completed_at"),
        "failed-with-no-time": lambda p: p.get("status") == "failed" and not p.get("completed_at"),
        "pending-with-a-file": lambda p: p.get("status") == "pending" and p.get("artefact_path"),
        "a-request-with-no-gate": lambda p: p.get("requested_at") and not p.get("gate"),
    },
)
class RejectsThePairing(Plain):
    def errors_in(self, part, prefix):
        return super().errors_in(part, prefix) + (["they disagree"] if self.it(part) else [])
