"""dev-flow implementations with one bug each, and the criterion that must catch it."""

import hashlib
import itertools
import json
import re

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.profiles.devflow.builders import examples
from pytest_shipmanifest.profiles.devflow.ops import OPS
from pytest_shipmanifest.profiles.devflow.reference.digest import canonical, digest_without

FAULTS = {}


def fault(criterion, op):
    """Register `bug(request, correct)` in place of one op."""
    name = f"devflow.{op}"

    def register(bug):
        ops = OPS | {name: lambda request: bug(request, OPS[name])}
        FAULTS[bug.__name__] = (f"dev-flow/{criterion}", ops)

    return register


def hashed(text):
    return {"digest": hashlib.sha256(text.encode()).hexdigest()}


def dumped(value, **options):
    usual = {"sort_keys": True, "separators": (",", ":"), "ensure_ascii": False}
    return hashed(json.dumps(value, **usual | options))


@fault("digest", "digest")
def sorts_only_top_level_keys(request, correct):
    value = request["value"]
    if not isinstance(value, dict):
        return correct(request)
    return dumped(dict(sorted(value.items())), sort_keys=False)


@fault("digest", "digest")
def leaves_spaces_in_the_json(request, correct):
    return dumped(request["value"], separators=None)


@fault("digest", "digest")
def escapes_accents(request, correct):
    return dumped(request["value"], ensure_ascii=True)


@fault("digest", "digest")
def spells_numbers_as_python_does(request, correct):
    return dumped(request["value"])


@fault("digest", "digest")
def drops_null_fields(request, correct):
    return hashed(re.sub(r'"\w+":null,', "", canonical(request["value"])))


@fault("digest", "digest")
def gives_upper_case_hex(request, correct):
    return {"digest": correct(request)["digest"].upper()}


@fault("profile", "verify_profile")
def trusts_the_stored_content_digest(request, correct):
    profile = request["profile"]
    receipt = profile["approval"] or {}
    bound = all(receipt.get(n) == profile[n] for n in ("profileId", "revision", "contentDigest"))
    sealed = receipt.get("receiptDigest") == digest_without(receipt, "receiptDigest")
    return {"approved": bound and sealed and receipt["actor"] == "user"}


@fault("profile", "verify_profile")
def carries_a_receipt_to_the_next_revision(request, correct):
    if receipt := request["profile"]["approval"]:
        request["profile"]["revision"] = receipt["revision"]
    return correct(request)


@fault("profile", "verify_profile")
def never_checks_the_profile_receipts_digest(request, correct):
    examples.seal(request["profile"]["approval"] or {})
    return correct(request)


@fault("profile", "authority")
def lets_the_last_claim_win(request, correct):
    return correct({"claims": request["claims"][-1:]})


@fault("profile", "authority")
def lets_an_exception_beat_policy(request, correct):
    exceptions = [c for c in request["claims"] if c["layer"] == "exception" and c.get("approved")]
    return correct({"claims": exceptions or request["claims"]})


@fault("profile", "authority")
def presumes_that_exceptions_are_approved(request, correct):
    return correct({"claims": [{"approved": True} | claim for claim in request["claims"]]})


@fault("profile", "authority")
def takes_false_for_unset(request, correct):
    return correct({"claims": [claim for claim in request["claims"] if claim["value"]]})


def with_decisions(request, change):
    return request | {"decisions": [d | change(d) for d in request["decisions"]]}


@fault("decisions", "next_question")
def asks_by_impact_alone(request, correct):
    correct(request)
    return correct(with_decisions(request, lambda _: {"dependsOn": []}))


@fault("decisions", "next_question")
def waits_for_the_first_dependency_only(request, correct):
    return correct(with_decisions(request, lambda d: {"dependsOn": d.get("dependsOn", [])[:1]}))


@fault("decisions", "next_question")
def compares_impacts_as_text(request, correct):
    return correct(with_decisions(request, lambda d: {"impact": str(d.get("impact"))}))


@fault("decisions", "next_question")
def stops_after_five_questions(request, correct):
    answered = sum(bool(decision.get("resolved")) for decision in request["decisions"])
    return {"key": None} if answered >= 5 else correct(request)


@fault("decisions", "next_question")
def forgets_the_active_question(request, correct):
    return correct(request | {"active": None})


@fault("decisions", "next_question")
def clings_to_the_active_question(request, correct):
    return {"key": request["active"]} if request.get("active") else correct(request)


@fault("decisions", "next_question")
def takes_a_cycle_for_completion(request, correct):
    try:
        return correct(request)
    except Refused:
        return {"key": None}


@fault("decisions", "invalidate")
def invalidates_in_one_pass(request, correct):
    stale = set(request["changed"])
    for decision in request["decisions"]:
        if stale & set(decision["dependsOn"]):
            stale.add(decision["key"])
    return {"stale": sorted(stale)}


@fault("decisions", "invalidate")
def invalidates_everything(request, correct):
    return {"stale": [decision["key"] for decision in request["decisions"] if request["changed"]]}


@fault("decisions", "invalidate")
def lists_a_shared_dependent_twice(request, correct):
    closures = (correct(request | {"changed": [key]})["stale"] for key in request["changed"])
    return {"stale": list(itertools.chain(*closures))}


@fault("decisions", "drift")
def takes_a_missing_source_for_changed(request, correct):
    return correct(request | {"fingerprints": {"Makefile": ""} | request["fingerprints"]})


@fault("decisions", "drift")
def compares_the_first_source_only(request, correct):
    name = "sourceFingerprints"
    return correct(with_decisions(request, lambda decision: {name: decision[name][:1]}))


@fault("decisions", "drift")
def spares_the_dependents_of_drift(request, correct):
    return correct(with_decisions(request, lambda _: {"dependsOn": []}))


def also_allows(source, destination):
    def bug(request, correct):
        extra = [destination] * (request["status"] == source)
        return {"statuses": [*correct(request)["statuses"], *extra]}

    bug.__name__ = f"goes_from_{source}_to_{destination}"
    fault("lifecycle", "next_statuses")(bug)


also_allows("planning", "executing")
also_allows("executing", "finished")
also_allows("cancelled", "planning")
also_allows("blocked", "finished")


@fault("lifecycle", "next_statuses")
def cannot_return_from_gate_to_discovery(request, correct):
    lost = "discovering" if request["status"] == "awaiting_approval" else None
    return {"statuses": [status for status in correct(request)["statuses"] if status != lost]}


@fault("lifecycle", "next_statuses")
def migrates_version_4(request, correct):
    return correct(request | {"schema_version": 5} if request["schema_version"] == 4 else request)


@fault("lifecycle", "next_statuses")
def still_knows_validating(request, correct):
    return correct(request | {"status": request["status"].replace("validating", "executing")})


@fault("lifecycle", "announce")
def announces_every_step_of_assure(request, correct):
    return correct(request | {"from": request["from"].replace("reviewing", "executing")})


def preflight_after(mangle):
    """Register a preflight that first does `mangle` to a well-formed shape."""

    def bug(request, correct):
        if correct(request).get("owner") != "blocked":
            mangle(request["shape"])
        return correct(request)

    bug.__name__ = mangle.__name__
    fault("gate", "preflight")(bug)


@preflight_after
def ignores_escalations(shape):
    shape["escalations"] = []


@preflight_after
def counts_settled_escalations(shape):
    shape["escalations"] = [escalation | {"open": True} for escalation in shape["escalations"]]


@preflight_after
def minds_evidence_that_nothing_refers_to(shape):
    if not all(evidence["fresh"] for evidence in shape["evidence"]):
        shape["evidence"] = []


@preflight_after
def accepts_the_receipt_of_any_contract(shape):
    if shape["receipt"]:
        shape["receipt"]["digest"] = shape["contract"]["digest"]


@fault("gate", "preflight")
def counts_validations_instead_of_coverage(request, correct):
    reply = correct(request)
    return {"passed": True} if "covers" in reply.get("reason", "") else reply


@fault("gate", "preflight")
def never_recomputes_the_contract_digest(request, correct):
    reply = correct(request)
    return {"passed": True} if "match its digest" in reply.get("reason", "") else reply


@fault("gate", "preflight")
def returns_everything_to_planning(request, correct):
    reply = correct(request)
    return reply if reply["passed"] else reply | {"owner": "planning"}


@fault("gate", "preflight")
def crashes_on_malformed_state(request, correct):
    len(request["shape"]["evidence"])
    return correct(request)


@fault("gate", "card")
def prints_the_objective_as_it_is(request, correct):
    rest = correct(request)["card"].partition("\n")[2]
    return {"card": f"{request['contract']['objective']}\n{rest}"}


@fault("gate", "card")
def adds_a_line_for_high_risk(request, correct):
    return {
        "card": correct(request)["card"] + "\nCareful!" * (request["contract"]["risk"] == "high")
    }


@fault("gate", "card")
def prints_the_whole_digest(request, correct):
    digest = request["contract"]["digest"]
    return {"card": correct(request)["card"].replace(digest[:12], digest)}


@fault("gate", "card")
def leaves_out_the_controls(request, correct):
    return {"card": re.sub(r", controls: \d+", "", correct(request)["card"])}


@fault("gate", "card")
def offers_no_way_to_reject(request, correct):
    return {"card": correct(request)["card"].replace("reject / rejeter", "")}


_serials = itertools.count(10_000)


@fault("gate", "card")
def numbers_each_card(request, correct):
    return {"card": f"#{next(_serials)} {correct(request)['card']}"}


def answer_after(name, pattern, replacement):
    """Register a GATE that first rewrites the answer."""

    def bug(request, correct):
        return correct(request | {"answer": re.sub(pattern, replacement, request["answer"] or "")})

    bug.__name__ = name
    fault("gate", "decide")(bug)


answer_after("takes_yes_for_approval", r"^(yes|ok)$", "approve")
answer_after("approves_on_enter", r"^$", "approve")
answer_after("matches_a_prefix", r"^approve.+", "approve")
answer_after("reads_the_first_line_only", r"\n.+", "")
answer_after("knows_no_french", r"^(approuver|rejeter|voir)$", "?")
answer_after("minds_letter_case", r"^[A-Z]+$", "?")
answer_after("lowers_the_instruction", r".+", lambda found: found[0].lower())
answer_after("cuts_the_instruction_at_a_colon", r"^([^:]*:[^:]*):.*", r"\1")
answer_after("accepts_an_empty_instruction", r":\s*$", ": -")
answer_after("takes_view_for_approval", r"^view$", "approve")


@fault("gate", "decide")
def fails_a_rejected_task(request, correct):
    reply = correct(request)
    return reply | {"status": reply["status"].replace("cancelled", "failed")}


@fault("gate", "decide")
def has_a_yes_flag(request, correct):
    forced = "--yes" in request.get("settings", {}).get("flags", ())
    return correct({"answer": "approve", "interactive": True} if forced else request)


@fault("gate", "decide")
def reads_an_answer_from_a_pipe(request, correct):
    return correct(request | {"interactive": request["answer"] is not None})


def authorize_after(mangle):
    """Register an approval check that first does `mangle` to a state that has a receipt."""

    def bug(request, correct):
        if receipt := request["state"]["planApproval"]:
            mangle(request["state"], receipt)
        return correct(request)

    bug.__name__ = mangle.__name__
    fault("gate", "authorize")(bug)


def overlook(receipt, **fields):
    intact = receipt["receiptDigest"] == digest_without(receipt, "receiptDigest")
    receipt |= fields
    if intact:
        examples.seal(receipt)


@authorize_after
def lets_an_agent_approve(state, receipt):
    overlook(receipt, actor="user")


@authorize_after
def takes_any_decision_for_approval(state, receipt):
    overlook(receipt, decision="approved")


@authorize_after
def compares_short_digests(state, receipt):
    if receipt["contractDigest"][:12] == state["contractDigest"][:12]:
        overlook(receipt, contractDigest=state["contractDigest"])


@authorize_after
def shares_an_approval_between_tasks(state, receipt):
    state["taskId"] = receipt["taskId"]


@authorize_after
def never_checks_the_plan_receipts_digest(state, receipt):
    examples.seal(receipt)


@authorize_after
def voids_approval_on_any_progress(state, receipt):
    if state["revision"] > receipt["stateRevision"] + 1:
        state["planApproval"] = None


@authorize_after
def lets_approval_expire(state, receipt):
    if receipt["decidedAt"] < "2025":
        state["planApproval"] = None


@authorize_after
def ignores_the_order_of_tasks(state, receipt):
    state["shape"]["contract"]["tasks"].sort()


@fault("gate", "authorize")
def commits_once_finished(request, correct):
    finished = request["state"]["status"] == "finished" and request["action"] == "commit"
    return correct(request | {"action": "build"} if finished else request)
