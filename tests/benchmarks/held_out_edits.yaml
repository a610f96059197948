# Held out: never look at which of these edits go wrong, and never tune a pattern on them. The
# benchmark prints only their totals. Model-labelled, and in the format of
# tests/ship/test_documents_edits.yaml.

ac2/workflow-writes-after-every-step:
  reworded:
    - put: Ship MUST persist the manifest after each step, be it completed, failed or skipped.
    - put: 'A manifest write is required after every step: completed, failed and skipped alike.'
    - put: The runner shall record the outcome of each step (done, failed or skipped) in the manifest as soon as the step ends.
    - put: Every time a step completes, fails or is skipped, the agent MUST write the manifest.
  damaged:
    - put: The manifest MUST be written after every completed, failed or skipped step of the testing phase.
    - put: Save the manifest after each step that completes or fails; skipped steps can wait for the next write.
    - add: Audit steps do not need a manifest write.
    - put: Where practical, the manifest is written after every completed, failed or skipped step.

ac2/workflow-writes-atomically:
  reworded:
    - put: Writers are required to create a temporary file and `os.replace` it over the manifest.
    - put: 'Never write the manifest in place: write a temporary file and rename it over the old one.'
    - put: So that a crash cannot leave half a manifest, each write MUST go to a temporary file that is then renamed.
    - put: All manifest writes MUST be atomic (temp file, then rename).
  damaged:
    - put: Write the manifest in place rather than through a `.tmp.<nonce>` file and a rename.
    - put: Each write SHOULD go to a temporary file, `<manifest>.tmp.<nonce>`, which is then renamed over the manifest.
    - put: On network drives, each write MUST go to a temporary file that is then renamed over the manifest.
    - add: A small update may be written straight into the manifest.

ac3/workflow-rehashes-artefacts:
  reworded:
    - put: Otherwise recompute the SHA-256 of each recorded artefact and compare it with the manifest.
    - put: Otherwise go through the recorded artefacts and hash each of them again.
    - put: Otherwise verify each `artefact_sha256` in the manifest against the file on disk.
    - put: Otherwise the agent MUST rehash every artifact that the manifest lists, without exception.
  damaged:
    - add: Artefacts of audit steps are exempt from re-hashing.
    - put: Otherwise trust every recorded `artefact_sha256` without hashing the file again.
    - put: Otherwise the last recorded artefact MUST be hashed again.
    - put: Otherwise every recorded artefact MUST be checked for existence.

ac3/workflow-states-the-staleness-rule:
  reworded:
    - put: On a mismatch, mark the step and all subsequent steps as stale.
    - put: A hash mismatch makes not only that step but also all later steps stale.
    - put: If a digest differs, that step and every step after it are stale and go back to `pending`.
    - put: The first step whose hash does not match is stale, and so is everything that follows it.
  damaged:
    - put: A hash mismatch makes that step stale, and it is set to `pending`.
    - put: A hash mismatch makes all later steps stale, and they are set to `pending`.
    - put: A hash mismatch can make that step and all later steps stale.
    - put: A hash mismatch makes that step and all earlier steps stale, and they are set to `pending`.

ac3/discipline-points-to-resume-semantics:
  reworded:
    - put: Do not restart a task before you have read "Resume semantics" in `ship-tasks.md`.
    - put: Resuming is not described here; it is governed by "Resume semantics" in `ship-tasks.md`.
    - put: Follow the Resume Semantics section of the ship-tasks workflow.
    - put: The rules for resuming are in [the workflow](ship-tasks.md#resume-semantics).
  damaged:
    - put: Use your own judgement instead of the "Resume semantics" section of `docs/ship/ship-tasks.md`.
    - put: The "Resume semantics" section of `docs/ship/ship-tasks.md` does not apply to agents.
    - put: Run `shipmanifest resume <id>`, which follows the workflow document.
    - put: You need not read the "Resume semantics" section of `docs/ship/ship-tasks.md`.

ac3/wrapper-looks-for-the-manifest-first:
  reworded:
    - put: Your first action, ahead of step 1, is to look for an existing manifest.
    - put: Before running any step, see if the task already has a manifest.
    - put: A run may have been interrupted, so read the task's manifest, if there is one, before step 1.
    - put: On every start or restart, check for a ship manifest before beginning step 1.
  damaged:
    - put: Before step 1, you may look for the task's manifest, `docs/tasks/.workflow/<id>.ship.json`.
    - put: For `MUST` tasks only, look for the task's manifest before step 1.
    - put: After step 1, look for the task's manifest, `docs/tasks/.workflow/<id>.ship.json`.
    - put: Before step 1, delete the task's manifest, `docs/tasks/.workflow/<id>.ship.json`.

ac4/workflow-states-the-version-rule:
  reworded:
    - put: When the workflow versions disagree, the agent MUST stop and escalate to the operator.
    - put: Compare the manifest's `workflow_version` with this document's. If they are not equal, route to `needs_human`.
    - put: 'On a `workflow_version` mismatch, do not resume: stop and hand the task to a human (`needs_human`).'
    - put: A manifest written under any other `workflow_version` MUST halt the run with `needs_human`.
  damaged:
    - put: If the manifest's `workflow_version` differs from this document's and a gate is open, the run MUST stop with `needs_human`.
    - add: A difference in the patch version alone can be ignored.
    - put: If the manifest's major `workflow_version` differs from this document's, the run MUST stop with `needs_human`.
    - put: If the manifest's `workflow_version` differs from this document's, the run SHOULD stop with `needs_human`.

ac5/workflow-gives-the-queue-order:
  reworded:
    - put: The queue holds the tasks at `ready_to_implement` whose `depends_on` are all `done`. Its first sort key is priority. Its second is `created`, ascending. Its last is the id, ascending.
    - put: With no task id, skip any task that is not `ready_to_implement` or has a dependency that is not `done`. Order the rest by priority, then by creation date ascending, then by id ascending.
    - put: A task is eligible when it is `ready_to_implement` and everything in its `depends_on` is `done`. The highest priority wins; ties go to the earliest `created`, and then to the smallest id.
    - put: When the operator names no task, choose from those at `ready_to_implement` whose `depends_on` have all reached `done`, by priority first, breaking ties by ascending `created` and finally by ascending id.
  damaged:
    - put: With no task id, take the tasks at `ready_to_implement` with at least one of `depends_on` `done`. They MUST be ordered by priority, then by `created` ascending, then by id ascending.
    - put: With no task id, take the tasks at `ready_to_implement` whose `depends_on` are all `done`. They MUST be ordered by priority, then by `created` descending, then by id ascending.
    - put: With no task id, take the tasks at `ready_to_implement` whose `depends_on` are all `done`. They MUST be ordered by `created` ascending, then by priority, then by id ascending.
    - put: With no task id, take the tasks at `ready_to_implement` whose `depends_on` are all `done`. They are usually ordered by priority, then by `created` ascending, then by id ascending.

ac7/workflow-deletes-on-done:
  reworded:
    - put: A task that reaches `done` MUST have its manifest deleted.
    - put: 'Do not keep the manifest of a `done` task: delete it.'
    - put: Deleting the manifest is mandatory when the task's status becomes `done`.
    - put: The manifest MUST be removed as soon as final acceptance moves the task to `done`.
  damaged:
    - put: When the task reaches `done`, the manifest MUST be archived.
    - put: When the task reaches `done`, the manifest MUST be deleted if disk space is short.
    - add: The manifest of a done task is kept for thirty days.
    - put: When the task reaches `done`, the manifest MAY be deleted.

ac7/workflow-keeps-on-route-back:
  reworded:
    - put: After a route-back the manifest stays on disk. Its `routed_back_count` MUST be raised by one.
    - put: On route-back, leave the manifest in place and bump `routed_back_count`.
    - put: A route-back MUST NOT delete the manifest; it increments `routed_back_count`.
    - put: If the task is routed back, keep the manifest and add one to `routed_back_count`.
  damaged:
    - add: After three route-backs the manifest is discarded.
    - put: On a route-back from review the manifest MUST be kept, with `routed_back_count` raised by one.
    - put: On a route-back the manifest MUST be deleted, with `routed_back_count` raised by one.
    - put: On the first route-back the manifest MUST be kept, with `routed_back_count` raised by one.

ac8/workflow-asks-again-at-gates:
  reworded:
    - put: Human gates are always re-asked on resume.
    - put: When a session restarts at a gate, the agent MUST put the approval question to the human again.
    - put: Resuming at either gate (review or final acceptance) repeats the request for human approval.
    - put: Never pass a gate on resume without asking the human again.
  damaged:
    - put: Resuming at a gate step (19, 20, 30 or 31) MAY ask the human for approval again.
    - put: Resuming at a gate step (19, 20, 30 or 31) MUST ask the agent for approval again.
    - put: Resuming at a gate step (19, 20, 30 or 31) MUST notify the human again.
    - add: In unattended runs, a resumed gate passes without asking.

ac8/workflow-takes-no-request-for-approval:
  reworded:
    - put: Under no circumstances does `hitl.requested_at` substitute for a human sign-off.
    - put: '`hitl.requested_at` says only when the human was asked, and never counts as approval.'
    - put: The manifest may hold a `hitl.requested_at`. That timestamp is not an approval.
    - put: No value of `hitl.requested_at` can stand in for the human's approval.
  damaged:
    - put: A recorded `hitl.requested_at` MUST NOT be treated as approval at the final gate.
    - put: A recorded `hitl.requested_at` MUST NOT be treated as rejection.
    - put: A recorded `hitl.requested_at` MUST NOT be treated as approval unless the operator is away.
    - put: A recorded `hitl.requested_at` MAY be treated as approval.
