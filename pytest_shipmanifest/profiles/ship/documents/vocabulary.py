"""The ways in which English documents name the contract's ideas. Inflections come free."""

from pytest_shipmanifest.profiles.ship.documents.terms import Terms

# Taking a rule back
WAIVED = Terms(
    "optional, unnecessary, need not, no need, not need, not required, not necessary, "
    "not mandatory, not have to, not obliged, no obligation, not enforced, not apply, "
    "no longer apply, no longer required, no longer needed, no longer necessary, may skip, "
    "can skip, may be skipped, can be skipped, may omit, may be omitted, can be omitted, "
    "may be ignored, can be ignored, may be waived, may be left out, can be left out, "
    "free to skip, fine to skip, safe to skip, ok to skip, not bother, exempt, not have to be, "
    "may be dropped, can be dropped, may be deferred, can be deferred, may be postponed"
)
WITHDRAWN = Terms(
    "optional, advisory, deprecated, obsolete, superseded, withdrawn, retired, outdated, "
    "non normative, not normative, not binding, non binding, suggestion, recommendation, "
    "guideline, no longer apply, not apply, not enforced, not implemented, not follow"
)
EXCEPTION = Terms(
    "unless, except, excluding, apart from, save for, only if, but only, provided that, "
    "as long as, only for, only in, only on the first, but not, again only when"
)
BACK_REFERENCE = Terms(
    "^ this, ^ that, ^ it, ^ these, this rule, this requirement, this is, this may, this can, "
    "doing so, the above, skip this, skip it, ^ except, ^ unless"
)
WHAT_FOLLOWS = Terms("this section, the following, what follows, rules below, these rules")

# Things
MANIFEST = Terms("manifest, ship json, run state, state file")
STEP = Terms("step")
EVERY = Terms("every, each, all, any, whenever, per")
ARTEFACT = Terms("artefact, artefact_sha256, artefact_path, output, recorded file, evidence")
DIGEST = Terms("hash, digest, checksum, sha, sha256, artefact_sha256, rehash")
VERSION = Terms("workflow_version, version")
GATE = Terms("gate, hitl, approval step, review_approval, final_acceptance, checkpoint")
PERSON = Terms("human, operator, person, people, user, maintainer, reviewer, someone")
APPROVAL = Terms(
    "approval, approve, answer, consent, sign off, signoff, verdict, authorize, authorise, "
    "authorization, authorisation, permission, acceptance, yes, go ahead, granted, given, "
    "decision"
)

# Occasions
AFTER = Terms("after, when, whenever, once, as soon as, following, on, upon, end of, time, for")
COMPLETED = Terms("complete, completion, done, finish, succeed, success, successful, pass")
FAILED = Terms("fail, failure, unsuccessful, error")
SKIPPED = Terms("skipped, passed over, bypassed")
DIFFERS = Terms(
    "differ, different, difference, mismatch, change, !=, another, other than, disagree, "
    "not match, no longer match, fail to match, not equal, not the same, not identical, not agree, "
    "no longer agree, diverge, discrepancy, drift, altered, modified, unequal, not verify, "
    "no longer verify, fail verification, fail the check, fail to verify, not the current, "
    "not this document, not the one, no longer hash, deviate, conflict, is wrong, is incorrect, "
    "is off, is missing, corrupt, tampered, edited, any other, fail the hash, fail its hash, "
    "fail its check, skew"
)
RESUMING = Terms(
    "resume, resumption, restart, reenter, reentry, pick up, picked back up, new session, "
    "later session, come back, return to, interrupted, interruption, continue at"
)
DONE = Terms(
    "done, task is complete, task completes, task is finished, task finishes, task ships, "
    "task has shipped, task is shipped, on completion, finished task, completed task, "
    "final acceptance"
)
ROUTE_BACK = Terms(
    "route back, routeback, route_back, send back, sent back, route the task back, "
    "send the task back, route a task back, goes back, returned to ready_to_implement, "
    "back to ready_to_implement, bounced back, rework"
)

PRESENT = Terms("exist, present, there is, found, has a, has one")

# Actions
WRITE = Terms(
    "write, written, rewrite, rewritten, save, persist, update, record, flush, store, refresh"
)
TEMPORARY = Terms(
    "temp, temporary, tmp, tempfile, scratch file, staging file, scratch copy, sibling file"
)
RENAME = Terms("rename, mv, move, swap, os replace, atomically replace, replace the manifest")
VERIFY = Terms(
    "rehash, reverify, recheck, recompute, recalculate, revalidate, verify, check, compare, "
    "validate, confirm, calculate, hashed again, hashed anew, hashed afresh, hashed once more, "
    "^ hash, hash every, hash each, hash all, be hashed, is hashed, are hashed, compute, "
    "fresh hash, fresh digest, fresh checksum"
)
STALE = Terms(
    "stale, invalid, invalidate, redo, redone, rerun, run again, done again, repeat, void, "
    "reexecute, out of date, outdated, discard"
)
LATER = Terms(
    "later, subsequent, following, follow, after it, after that, after them, onward, downstream, "
    "thereafter, successor, from there on, from that step on, from that point, remaining, "
    "everything after, step after, the rest, higher numbered, beyond, comes after, forward, "
    "to 31, through 31, to the end"
)
STOP = Terms(
    "stop, halt, pause, abort, escalate, hand, refuse, wait, ask, refer, route, block, defer, "
    "suspend, park, decide, decision"
)
GO_ON = Terms(
    "continue, proceed, carry on, go on, goes on, keep going, go ahead, ignore, resume anyway, "
    "resume as usual, resume normally, harmless, tolerate, automatically, start over, restart, "
    "warning, not count, migrate, repin, and resume, or resume"
)
ASK = Terms(
    "ask, request, prompt, seek, sought, obtain, solicit, reask, rerequest, reprompt, reconfirm, "
    "reapprove, require, need a fresh, need a new, get a fresh, get a new, approve again, "
    "put the question, wait for a fresh, wait for a new"
)
AGAIN = Terms(
    "again, anew, afresh, fresh, new, once more, second time, repeat, renew, from scratch, reask, "
    "rerequest, reprompt, reconfirm, reapprove"
)
DELETE = Terms(
    "delete, deletion, remove, removal, rm, unlink, discard, erase, drop, clean up, purge, "
    "throw away, thrown away, wipe, destroy, get rid, dispose, manifest goes away"
)
KEEP = Terms("keep, kept, retain, preserve, survive, stay, remain, leave, left, hold on")
LOOK = Terms(
    "look, check, search, read, load, see whether, see if, find, inspect, open, consult, "
    "test whether, locate, probe, determine whether, verify whether"
)
