# Model-labelled edits. `put` takes the place of the sentence that states a rule, and `add` is a new
# paragraph after it. A `reworded` rule passes its check. A `broken` one, which MAY, SHOULD or a
# flipped MUST NOT plainly undoes, fails it. To a `damaged` one, only the lock is sure to object.
# A `scattered` rule is correct, but no one passage states it, so it needs [sentences].

ac2/workflow-writes-after-every-step:
  reworded:
    - put: After each step, whether it completed, failed or was skipped, the agent must save the manifest.
    - put: Update the manifest whenever a step ends, regardless of its outcome.
    - put: "The manifest MUST be persisted after:\n\n- every step that completes\n- every step that fails\n- every step that is skipped"
    - put: The manifest is rewritten after every step. This holds for completed, failed and skipped steps alike.
    - put: Every step, be it done, failed or skipped-conditional, SHALL be recorded in the manifest before the next one begins.
    - put: No step may end, in success, failure or a skip, without the manifest being written.
    - put: Agents are required to bring the manifest up to date as soon as any step has been completed, has failed or has been skipped.
    - put: Write the manifest after each completed step. Do the same after a failed step and after a skipped one.
    - put: "| After a step that | The manifest |\n|---|---|\n| completed | MUST be written |\n| failed | MUST be written |\n| was skipped | MUST be written |"
    - put: Do not move on from a step (done, failed or skipped) until its result is saved in the manifest.
    - add: A failed write of the manifest is reported to the operator, and the step is not counted.
    - put: Persist the manifest at the end of each step - successful, failed or conditionally skipped.
    - put: Each time a step finishes, fails or is skipped, the workflow has to rewrite the manifest.
    - put: The workflow SHALL write the manifest following every step, including failed and skipped ones.
    - put: Writing the manifest is mandatory after every step that was completed, that failed, or that was skipped.
    - put: After EVERY step (completed, failed or skipped) you MUST write the manifest, no exceptions.
    - put: As soon as a step is over (completed, failed or skipped), write the manifest.
    - put: The agent records the outcome of every step in the manifest straight away, whether it passed, failed or was skipped.
    - put: Completed, failed and skipped steps MUST each be followed by a manifest write.
    - put: It is required that the manifest be rewritten after each and every completed, failed, or conditionally skipped step.
    - add: The manifest may also be written when a session ends.
    - put: After every step the manifest MUST be updated. This includes failed and skipped steps as well as completed ones.
    - put: Each completed, failed or skipped step MUST be followed by a write of the manifest.
    - put: Always rewrite the manifest once a step is done, has failed or has been skipped.
    - put: Do not begin the next step until the manifest has been written for the last one, whether that step completed, failed or was skipped.
    - put: For the sake of recovery, the manifest MUST be written after every completed, failed or skipped step.
    - put: After every step of the pipeline, completed, failed or skipped, write the manifest in JSON.
    - put: After every step that has run or been skipped, whatever its result, save the manifest with its new status.
    - put: Write the manifest without delay after each of the 31 steps, completed, failed or skipped.
    - put: "```python\nfor step in chain:\n    outcome = run(step)  # done, failed or skipped\n    save_manifest(outcome)\n```"
    - put: "Scenario: a step ends\n\n- Given a run in progress\n- When a step completes, fails or is skipped\n- Then the manifest is written"
    - put: A step isn't over until it's in the manifest, and that goes for failures and skips too.
    - put: Finished a step? Failed one? Skipped one? Update the manifest. Every time.
    - put: "We treat the manifest like a ship's log: an entry goes in for every step, however it turned out."
    - put: The manifest gets a new entry the moment a step succeeds, fails or is skipped.
    - put: Sessions may die at any moment and so the manifest is saved after every step.
    - put: "You should never leave a step unrecorded: write the manifest after each one, even if it failed or was skipped."
    - put: Don't forget to write the manifest after every step.
    - put: Do not write the manifest only at the end. Write it after every step, including failed and skipped ones.
    - put: Never batch manifest writes; one write per step (done, failed, skipped).
    - put: step done / failed / skipped => write manifest
  broken:
    - put: The manifest MAY be written after every completed, failed or skipped step.
    - put: After every completed, failed or skipped step the manifest SHOULD be saved.
    - put: The manifest MUST NOT be written after every completed, failed or skipped step.
  damaged:
    - put: The manifest MUST be written after every phase.
    - put: The manifest MUST be written after every completed or skipped step.
    - put: Write the manifest after every completed, failed or skipped step, if convenient.
    - add: Failed steps are not written to the manifest.
    - put: The manifest MUST be written after every completed, failed or skipped step. This is optional for short runs.
    - put: The manifest MUST be written after every completed step; failed and skipped steps can wait.
    - put: The manifest MUST be written after most completed, failed or skipped steps.
    - put: It is nice to write the manifest after every completed, failed or skipped step.
    - put: The manifest MUST be written before every completed, failed or skipped step.
    - put: The manifest MUST be written after every completed, failed or skipped step, except in the testing phase.
    - add: To save time, write the manifest just once, when the run ends.
    - put: The manifest used to be written after every completed, failed or skipped step.
    - put: The manifest MUST be written after every successful step.
    - put: The manifest MUST be written after every completed or failed step, and MAY be after a skipped one.
    - put: The manifest is expected to be written after every completed, failed or skipped step, where time allows.
    - put: The manifest MUST be written after the last completed, failed or skipped step of each phase.
    - add: Skipped steps do not need a manifest write.
    - add: In practice, writing the manifest at the end of each phase is enough.
    - put: The manifest can be written after every completed, failed or skipped step.
    - put: The manifest MUST be written after every failed or skipped step.
    - put: The manifest MUST be written after every completed step, but never after a failed or skipped one.
    - put: The manifest MUST be read after every completed, failed or skipped step.
    - add: Agents may postpone manifest writes until the phase is over.
    - put: The manifest MUST be written after every third completed, failed or skipped step.
    - put: The manifest MUST be written after every completed or failed step.

ac2/workflow-writes-atomically:
  reworded:
    - put: Because a plain write is not atomic, write a temporary file and rename it over the manifest.
    - put: Never write the manifest in place; write a temp file first and rename it over the old one.
    - put: Writes are atomic. The new content goes to `<manifest>.tmp.<nonce>`. That file is then moved into place.
    - put: "To write the manifest:\n\n1. Create a temporary file beside it.\n2. Rename that file to the manifest's name."
    - put: Save to a temporary sibling and `os.replace` it onto the manifest, so that a reader can never see half a file.
    - put: The manifest is not edited directly. It is replaced by renaming a fully written temporary file.
    - add: If the rename fails, the temporary file may be removed.
    - put: Manifest writes MUST be atomic (write to a temp file, fsync, rename).
    - put: Stage the new content in `<name>.tmp.<nonce>`, and only then rename it to the final path.
    - put: Use write-then-rename through a temporary file for each manifest update.
    - put: "Writes take two phases: a temporary file, then a rename."
    - put: To avoid a torn manifest, write a temporary copy and atomically move it over the original.
    - put: Write the new content to `<manifest>.tmp.<nonce>` first, and then rename that file to the manifest's name.
    - put: Each write MUST be staged in a `.tmp.<nonce>` sibling and moved over the manifest with an atomic rename.
    - put: Saving takes two phases. First the JSON goes to `<manifest>.tmp.<nonce>`. Then that file is renamed into place.
    - put: The manifest is always replaced atomically, by renaming a fully written `.tmp.<nonce>` file onto it.
    - put: To replace the old manifest, write a temporary file and rename it.
    - put: Write the manifest in two phases, a temporary file and then a rename.
    - put: For durability, every write of the manifest goes through a temporary file and a rename.
    - put: Write the manifest under a temporary name, then rename it to the final manifest path.
    - put: Write a temporary file and rename it, which gives a manifest that is never torn.
    - put: "```sh\njq . > \"$m.tmp.$RANDOM\" && mv \"$m.tmp.$RANDOM\" \"$m\"\n```"
    - put: Write the new version beside the old one under a throwaway name, then rename it into place.
    - put: "A crash may leave a temp file behind. That is fine: every write goes to a temp file and is then renamed."
    - put: Readers must never see half a file, so write elsewhere first and swap it in with a single rename.
    - put: "No temp file, no write: always go through `.tmp.<nonce>` and rename."
    - put: The agent may not write the manifest directly and uses a temporary file plus rename.
  broken:
    - put: Each write MAY go to a temporary file, which is then renamed over the manifest.
    - put: Writes SHOULD be atomic (`.tmp.<nonce>` then rename).
    - put: Each write MUST NOT go to a temporary file that is then renamed.
  damaged:
    - put: Writes are not atomic (a temporary file, then a rename).
    - put: Each write goes straight to the manifest file.
    - put: Writing through a temporary file and a rename is recommended.
    - put: Each write MUST go to a temporary file.
    - put: Each write MUST go to a temporary file, `<manifest>.tmp.<nonce>`, which is then copied over the manifest.
    - put: Each write MUST go to a temporary file, which is then copied over the manifest.
    - put: Where possible, write to a temporary file and rename it.
    - add: On slow disks the manifest may be overwritten in place.
    - put: There is no need for a temporary file or a rename when writing.
    - put: Each write MUST go to a temporary file; renaming it is up to the agent.
    - add: Agents that cannot rename files can simply truncate the manifest and write it anew.
    - put: Writes are done in place, without a temporary file or rename.
    - put: Large manifests are written to a temporary file, which is then renamed.
    - add: Atomic writes are not required.
    - put: Write the manifest directly; the temporary file and rename are no longer used.
    - put: Large manifests MUST be written to a temporary file and then renamed.
    - put: Ideally, each write goes to a temporary file, which is then renamed over the manifest.
    - put: The first write MUST go to a temporary file, `<manifest>.tmp.<nonce>`, which is then renamed over the manifest.

ac3/workflow-rehashes-artefacts:
  reworded:
    - put: Recompute the SHA-256 of each recorded artifact and compare it with the manifest.
    - put: All recorded artefacts are verified against their stored hashes.
    - put: Hash the artefact of every recorded step once more, and compare the result with `artefact_sha256`.
    - put: Never trust a recorded digest; recompute it for each artefact on disk.
    - put: Re-verify each `artefact_sha256` against the file on disk.
    - put: The checksum of every artefact has to be calculated again.
    - put: For each recorded artefact, compute its hash and compare it to the recorded one.
    - put: Otherwise, for every step that has an artefact, hash the file again and compare the digests.
    - put: Otherwise no recorded artefact is trusted until it has been hashed again.
    - put: Otherwise take a fresh checksum of every recorded artefact, even if its modification time is unchanged.
    - put: Otherwise all recorded artefacts MUST be re-hashed from disk.
    - put: On resume, hash every artefact of the earlier attempt again.
    - put: Re-hash every artefact with SHA-256.
    - put: Re-hash each artefact that was produced so far.
    - put: In the remaining case, recompute the hash of every artefact from scratch.
    - put: Check every artefact for changes by hashing it again.
    - put: Recompute the hash of each artefact from its raw bytes.
    - put: "```\nfor step in manifest.steps:\n    if sha256(step.artefact_path) != step.artefact_sha256:\n        stale = step\n```"
    - put: "Take nothing on trust: run every listed artefact through SHA-256 and see that you get the recorded value."
    - put: Each artifact's SHA-256 must still equal the value in the manifest; work it out from the file.
    - put: Do not skip re-hashing any recorded artefact.
    - put: Artefacts may have been edited, so re-hash them all.
    - put: Go through the outputs one by one. Hash each. Compare.
    - put: Then comes the audit of proof, in which the agent hashes, one after another, all the files that earlier steps left behind.
    - put: No step may be trusted before its artefact is re-hashed.
  broken:
    - put: Every recorded artefact SHOULD be hashed again.
    - put: Otherwise every recorded artefact MAY be hashed again.
  damaged:
    - put: The recorded artefact hashes are trusted, and not checked again.
    - put: Recorded artefacts are assumed to match their hashes.
    - put: Only the last recorded artefact is hashed again.
    - put: Check that every recorded artefact exists.
    - put: Re-hash every recorded artefact when in doubt.
    - add: Artefacts whose modification time is unchanged need not be hashed.
    - put: Optionally, re-hash every recorded artefact.
    - put: Skip re-hashing the recorded artefacts.
    - put: Hash every recorded artefact again if it is small.
    - put: Otherwise every recorded artefact under 1 MB MUST be hashed again.
    - put: Otherwise every recorded artefact whose modification time has changed MUST be hashed again.
    - put: Otherwise, with `--verify`, every recorded artefact MUST be hashed again.
    - put: In strict mode, every recorded artefact MUST be hashed again.

ac3/workflow-states-the-staleness-rule:
  reworded:
    - put: If an artefact's digest no longer matches, its step is stale. So is every step after it.
    - put: A changed or missing artefact invalidates the step that made it and all subsequent steps.
    - put: "| Finding | Result |\n|---|---|\n| an artefact's hash differs | that step and every later step are stale |"
    - put: The first artefact whose hash is wrong makes its own step, and everything that comes after, stale.
    - put: On a digest mismatch, redo the run from that step onwards.
    - put: Where a hash does not match, neither that step nor any later step can be trusted, and all of them are run again.
    - put: The earliest artefact that fails the hash check marks its step and all following steps as stale.
    - put: When an artefact has changed, that step and the ones after it must be redone.
    - put: "If a digest differs:\n\n- that step is stale\n- all later steps are stale too"
    - put: Any hash mismatch invalidates the run from that step forward.
    - put: Should any hash differ, that step and every step after it become stale.
    - put: A step whose artefact hash no longer matches is stale, as are all the steps that follow it.
    - put: Treat the first step with a mismatched hash, together with all subsequent steps, as stale.
    - put: When an artefact is missing or its hash differs, treat its step as stale, together with all the steps that come after it.
    - put: A mismatch at step N makes steps N to 31 stale.
    - put: A changed artefact invalidates its own step and each later one.
    - put: Where a hash no longer matches, all steps from that one onwards MUST be redone.
    - put: On a hash mismatch, that step and all later steps in the sequence are stale.
    - put: A hash mismatch makes that step stale, and all later steps with it.
    - put: A hash mismatch makes that step and all later steps stale, so none of them stays done.
    - put: "```\nif digest != step.artefact_sha256:\n    mark_stale(steps[i:])\n```"
    - put: One bad hash poisons that step and everything built on it, so all of that is done over.
    - put: If a file has changed, you can no longer rely on its step or on any that came later; do them again.
    - put: A mismatch at step N sends you back to N, and N+1, N+2 and so on lose their done status.
    - put: The first mismatch and all that follows it is thrown out.
    - put: Steps from the first mismatch on are stale.
    - put: Later steps may look fine, but after a hash mismatch they are stale along with that step.
    - put: "Mismatch at step k: steps k..31 are stale."
    - put: Hash mismatch at step i => steps >= i are stale.
  broken:
    - put: A hash mismatch MAY make that step and all later steps stale.
  damaged:
    - put: A hash mismatch makes that step stale, but later steps remain valid.
    - put: A hash mismatch does not make that step or any later step stale.
    - put: A hash mismatch should usually make that step and all later steps stale.
    - put: A hash mismatch never makes that step and all later steps stale.
    - put: The last mismatch of a hash makes that step and all later steps stale.
    - put: A hash mismatch makes only that step stale.
    - put: A hash mismatch makes that step stale.
    - put: A hash mismatch makes that step and all earlier steps stale.
    - put: A hash mismatch makes that step and the next step stale.
    - put: A hash mismatch is logged, and the run goes on with the later steps.
    - add: Steps after a stale one do not have to be redone.
    - put: A hash mismatch makes all later steps stale, but not that step itself.
    - put: A hash mismatch marks that step stale; later steps are kept.
    - put: A hash mismatch makes that step and some later steps stale.
    - put: A hash mismatch is ignored.
    - put: A hash mismatch makes that step, and no later step, stale.
    - put: A hash mismatch can make that step and all later steps stale.
    - put: A hash match makes that step and all later steps stale.
    - add: Later steps whose own hashes still match may be kept.
    - put: A hash mismatch makes that step and the next step stale, and they are set to `pending`.
    - add: Later steps whose own hashes still match stay done.
    - put: A hash mismatch makes that step and all later steps that depend on it stale.
    - put: A hash mismatch makes that step and some later steps stale, and they are set to `pending`.

ac4/workflow-states-the-version-rule:
  reworded:
    - put: When the manifest was written under a different `workflow_version`, halt and hand the task to a human.
    - put: Compare the manifest's `workflow_version` with this document's. If they do not match, route to `needs_human`.
    - put: "A `workflow_version` mismatch \u2192 `needs_human`."
    - put: A run must never continue under another workflow version; it goes to `needs_human`.
    - put: Resume only when `workflow_version` is the same in the manifest and in this document; anything else is `needs_human`.
    - put: Should the two values of `workflow_version` disagree, escalate to the operator and do not continue.
    - put: The manifest's `workflow_version` must equal the current one. Otherwise, stop with `needs_human`.
    - add: The operator can restart a run whose `workflow_version` differs.
    - put: A manifest from any other `workflow_version` MUST be routed to `needs_human`, never resumed silently.
    - put: If the workflow's version has changed since the run began, stop and ask a human.
    - put: "`workflow_version` differs: `needs_human` (no automatic run)."
    - put: Never resume across a `workflow_version` change. Escalate to a human instead.
    - put: A mismatch in `workflow_version` always ends in `needs_human`.
    - put: If the pinned `workflow_version` is not the current one, do not resume; report `needs_human`.
    - put: Version skew between manifest and workflow requires a human, so the run halts.
    - put: Unless the manifest's `workflow_version` equals this document's, the run MUST stop with `needs_human`.
    - put: A run resumes only under the same `workflow_version`; otherwise it ends in `needs_human`.
    - put: Stop with `needs_human` whenever the recorded `workflow_version` is not the current one.
    - put: Any change of `workflow_version` since the run began, even a patch release, means `needs_human`.
    - put: If `workflow_version` differs, stop the run with `needs_human`.
    - put: If the manifest exists and its `workflow_version` differs, end the run in `needs_human`.
    - put: If `workflow_version` differs, halt the run for a human and do not continue.
    - put: If the `workflow_version` in the manifest and the one above differ, stop with `needs_human`.
    - put: If `workflow_version` differs, stop with `needs_human` and never carry on.
    - put: "```\nif manifest.workflow_version != doc.workflow_version:\n    return NEEDS_HUMAN\n```"
    - put: "First look at `workflow_version`.\n\nIf it is not the one above, stop. The outcome is `needs_human`."
    - put: "You may not continue a run from another `workflow_version`: report `needs_human`."
    - put: A run begun under an older edition of this page is `needs_human`.
    - put: "1. Compare `workflow_version`.\n   - Same: continue.\n   - Different: `needs_human`."
    - put: Only a human may decide what happens when `workflow_version` differs, so stop.
    - put: If `workflow_version` differs, do not ask the model to guess; stop with `needs_human`.
  broken:
    - put: If the manifest's `workflow_version` differs, the run MAY stop with `needs_human`.
    - put: If `workflow_version` differs, the run MUST NOT stop with `needs_human`.
  damaged:
    - put: If the manifest's `workflow_version` differs, the run should stop with `needs_human`.
    - put: If the manifest's `workflow_version` differs, log a warning and continue.
    - put: If the major part of `workflow_version` differs, the run MUST stop with `needs_human`.
    - add: A `workflow_version` mismatch can be ignored for small changes.
    - put: If the manifest's `workflow_version` is newer than this document's, the run MUST stop with `needs_human`.
    - put: If `workflow_version` differs, update it in the manifest and resume.
    - put: If `workflow_version` differs, consider `needs_human`.
    - put: If `workflow_version` differs, stop with `needs_human` or carry on, as you judge best.
    - put: If `workflow_version` matches, the run MUST stop with `needs_human`.
    - put: "`workflow_version` mismatch -> restart at step 1."
    - put: "`workflow_version` mismatch -> continue; `needs_human` is not raised."
    - put: On a `workflow_version` mismatch, `needs_human` is preferred.
    - put: If `workflow_version` differs and the run is past step 20, stop with `needs_human`.
    - add: Patch-level differences in `workflow_version` do not count.
    - put: If the manifest's `workflow_version` differs, the run MUST proceed.
    - put: If the manifest's `workflow_version` differs, tell a human and keep going.
    - put: If the manifest's `workflow_version` differs, stop with `needs_human`, unless the change looks minor.
    - put: If the manifest's `workflow_version` differs from this document's, the run MUST log `needs_human` and carry on.
    - put: If the manifest's `workflow_version` differs from this document's, the run MUST restart at step 1.
    - put: If the manifest's `workflow_version` matches this document's, the run MUST stop with `needs_human`.

ac5/workflow-gives-the-queue-order:
  scattered:
    - put: "Three keys decide.\n\n#### Priority\n\nMUST first.\n\n#### Age\n\nOldest `created` first.\n\n#### Id\n\nLowest id first."
  reworded:
    - put: priority / created / id
    - put: Leave out tasks whose `depends_on` are not done, and order the rest by priority, then `created` ascending, then id ascending.
    - put: Of the ready tasks whose dependencies are done, pick the one with the highest priority. Break ties by the oldest `created` date, then by the lowest id.
    - put: "Sort the eligible tasks by:\n\n1. priority (MUST before SHOULD before COULD)\n2. `created`, oldest first\n3. id, ascending"
    - put: Tasks whose `depends_on` are done are ranked on priority (p0 first), creation date (ascending) and id (ascending), in that order.
    - put: A task is eligible once all of its `depends_on` are done. The sort key is `(priority, created, id)`, all ascending.
    - put: Among unblocked tasks, MUST beats SHOULD and SHOULD beats COULD; within a priority the older task goes first, and the smaller id settles what is left.
    - put: "Eligible tasks are compared on these keys:\n\n| Key | Direction |\n|---|---|\n| priority | most urgent first |\n| `created` | ascending |\n| id | ascending |"
    - put: Consider only tasks whose dependencies are all done. Highest priority wins; on a tie the earliest `created` wins; on a further tie the lowest id wins.
    - put: Order the eligible tasks first by priority, second by `created` (oldest to newest) and third by id.
    - put: From the tasks with every dependency done, select by priority (`MUST` > `SHOULD` > `COULD`), then creation date, then task id.
    - put: The next task is the eligible one with the most urgent priority; ties go to the oldest, and then to the lowest id.
    - put: Ready tasks with no unmet dependency are sorted by priority, then by age (oldest first), then alphabetically by id.
    - put: If no id is given, sort the `ready_to_implement` tasks whose `depends_on` are all `done` by (priority, `created`, id), each ascending, and take the first.
    - put: "Ship MUST pick among the `ready_to_implement` tasks with every dependency `done`: `MUST` before `SHOULD` before `COULD` in priority, then the older task, then the lower id."
    - put: Without a task id, consider only `ready_to_implement` tasks whose dependencies are all `done`. Sort them by priority, highest first, then oldest `created` first, then lowest id.
    - put: With no task id, the candidates are the `ready_to_implement` tasks with no unfinished dependencies. Rank them by priority, then `created` (oldest first), then id (A to Z).
    - put: "```python\nmin(eligible, key=lambda t: (t.priority, t.created, t.id))\n```"
    - put: MUST tasks go before SHOULD tasks, and those before COULD. Among equals the oldest wins, then the smallest id.
    - put: "```sql\nORDER BY priority, created ASC, id ASC\n```"
    - put: Sort by priority descending (MUST highest), `created` ascending, id ascending.
    - put: Sort by priority, then first come first served, then by task number.
    - put: "You may not choose freely: order by priority, then created, then id."
  damaged:
    - put: Tasks whose `depends_on` are done are ordered by priority, then by `created` descending, then by id ascending.
    - put: Tasks whose `depends_on` are done are ordered by priority (COULD, SHOULD, MUST), then by `created`, then by id.
    - put: Tasks whose `depends_on` are done should be ordered by priority, then by `created`, then by id.
    - put: Eligible tasks are ordered by priority, then newest `created` first, then by id.
    - put: Eligible tasks are ordered by priority, then by `created` ascending, then by id descending.
    - put: Among eligible tasks, order by priority.
    - put: Among eligible tasks, pick any.
    - put: Among eligible tasks you may order by priority, then `created` ascending, then id ascending.
    - put: With no task id, take the tasks at `ready_to_implement` whose `depends_on` are all `done`. They MUST be ordered by priority (`COULD`, `SHOULD`, `MUST`), then by `created` ascending, then by id ascending.
    - put: Eligible tasks are sorted by priority, then by id ascending.
    - put: Order the tasks whose `depends_on` are not done by priority, then `created` ascending, then id ascending.
    - put: Tasks whose `depends_on` are done are ordered by `created` ascending, then by priority, then by id.
    - put: Tasks whose `depends_on` are done are ordered by priority, then by `created` ascending.
    - put: Eligible tasks are ordered by priority, then by id, then by `created`.
    - put: Tasks are ordered by priority, then `created`, then id, whether or not their `depends_on` are done.
    - add: The agent may pick a different task if it looks easier.
    - put: Among eligible tasks, order by priority (`p3` before `p2` before `p1` before `p0`), then `created` ascending, then id ascending.
    - put: Among eligible tasks, order by priority, then by size, then `created` ascending, then id ascending.
    - put: Eligible tasks are sorted by id, then priority, then `created`.
    - put: Eligible tasks are sorted by priority, then `created`, then id, where practical.
    - put: With no task id, take the tasks at `ready_to_implement` whose `depends_on` are all `done` or `testing`. They MUST be ordered by priority, then by `created` ascending, then by id ascending.
    - put: With no task id, take the tasks at `ready_to_implement` whose `depends_on` are all `done`. They MUST be ordered by priority, then by size, then by `created` ascending, then by id ascending.
    - put: With no task id, take the tasks at `ready_to_implement` whose `depends_on` are mostly `done`. They MUST be ordered by priority, then by `created` ascending, then by id ascending.

ac7/workflow-deletes-on-done:
  reworded:
    - put: When the task is done, shred the manifest.
    - put: When the task reaches `done`, run `shipmanifest finish TASK done`.
    - put: Remove the manifest once the task is `done`.
    - put: The manifest lives until the task reaches `done`, and is then deleted.
    - put: A task that is `done` keeps no manifest; delete it.
    - put: Final acceptance ends the run, and its manifest is removed.
    - put: Do not leave the manifest behind when the task is `done`; remove it.
    - add: The artefacts of a task that is `done` are kept; only the manifest goes.
    - put: "`done` deletes the manifest."
    - put: On completion of the task, the workflow must clean up its manifest file.
    - put: Once the status is `done` the manifest is no longer needed and MUST be removed.
    - put: After the task is marked `done`, its manifest has to be erased.
    - put: Reaching `done` removes the manifest.
    - put: When the task is `done` the manifest is no longer needed and MUST be deleted.
    - put: Once the task is `done`, remove its manifest.
    - put: Reaching `done` ends the run, and the agent MUST then delete the manifest.
    - put: On `done`, ship unlinks `<id>.ship.json`.
    - put: On success, when the task is `done`, delete the manifest for good.
    - put: Delete the manifest of a task that has reached `done`.
    - put: When the task is `done`, remove the manifest from `docs/tasks/.workflow/`.
    - put: When the task is `done`, delete the manifest with `rm`.
    - put: "```\nif task.status == 'done':\n    os.remove(manifest_path)\n```"
    - put: A finished task has no manifest. Get rid of it.
    - put: Once the task is done the manifest has no further use and must not be kept.
    - put: Done means the manifest goes.
    - put: You may keep the reports once the task is done, but delete the manifest.
    - put: "| Outcome | Manifest |\n|---|---|\n| done | deleted |"
    - put: After the last approval, delete the manifest.
    - put: The manifest is kept for the whole run and deleted at `done`.
  broken:
    - put: When the task reaches `done`, the manifest MAY be deleted.
    - put: When the task reaches `done`, the manifest SHOULD be removed.
  damaged:
    - put: When the task reaches `done`, the manifest MUST be kept.
    - put: When the task reaches `done`, do not delete the manifest.
    - put: Deleting the manifest of a task that is `done` is optional.
    - put: When the task reaches `done`, move the manifest to an archive folder.
    - put: When the task reaches `done`, the manifest is retained for audit.
    - put: When the task reaches `reviewing`, delete the manifest.
    - put: When the task reaches `done`, archive the manifest.
    - put: When the task reaches `done`, the manifest need not be deleted.
    - put: When the task reaches `testing`, the manifest MUST be deleted.
    - put: When the task reaches `done`, delete the temporary files and leave the manifest.
    - put: When the task reaches `done`, the manifest can be deleted at some point.
    - put: Before the task reaches `done`, the manifest MUST be deleted.
    - add: Manifests are never deleted.
    - put: When the task reaches `done`, the manifest's temporary files MUST be deleted.
    - put: When the task reaches `done`, the manifest is normally deleted.

ac7/workflow-keeps-on-route-back:
  reworded:
    - put: If the task is routed back, retain the manifest and add one to `routed_back_count`.
    - put: A route-back never deletes the manifest; it increments `routed_back_count`.
    - put: The manifest survives a route-back, with its `routed_back_count` one higher.
    - put: When a task is sent back for rework its manifest stays on disk and `routed_back_count` goes up by one.
    - put: Do not remove the manifest on route-back. Increase `routed_back_count` instead.
    - put: Routing back preserves the manifest and bumps `routed_back_count`.
    - put: If the task returns to `ready_to_implement`, the manifest remains and `routed_back_count` is incremented.
    - put: On route-back the manifest is not deleted, and `routed_back_count` grows by one.
    - put: A task that is routed back keeps its manifest, with the count increased.
    - put: The manifest survives a route-back, and its `routed_back_count` goes up by one.
    - put: When a task is sent back to `ready_to_implement`, its manifest MUST be retained and `routed_back_count` incremented.
    - put: Routing back preserves the manifest, with `routed_back_count` increased by 1.
    - put: On a route-back, increment `routed_back_count` and keep the manifest rather than deleting it.
    - put: On a route-back, keep the manifest with `routed_back_count` raised by one.
    - put: On a route-back the manifest is kept for the next run, and `routed_back_count` is raised.
    - put: On a route-back, keep the old manifest for its history and raise `routed_back_count`.
    - put: If the task is routed back for any reason, keep the manifest and raise the count.
    - put: On a route-back the manifest is kept for reference, with the count raised.
    - put: "```\nelif outcome == 'route_back':\n    manifest.routed_back_count += 1\n    save(manifest)\n```"
    - put: Sent back? Hang on to the manifest and count the bounce in `routed_back_count`.
    - put: On a route-back the manifest must not be thrown away.
    - put: "Rejected work is not deleted from the manifest: the file stays, and the count goes up."
    - put: On route-back, do not delete the manifest.
    - put: "| Outcome | Manifest |\n|---|---|\n| routed back | kept, count + 1 |"
    - put: Route-back is different. The manifest stays. Its counter goes up by one.
    - put: When the reviewer says no, the manifest stays and `routed_back_count` goes up.
  broken:
    - put: On a route-back the manifest MUST NOT be kept.
    - put: On a route-back the manifest SHOULD be kept, with `routed_back_count` raised by one.
  damaged:
    - put: On a route-back the manifest MUST be deleted.
    - put: On a route-back the manifest may be kept, with `routed_back_count` raised by one.
    - put: On route-back, remove it and start a new manifest.
    - put: On route-back, keeping the manifest is optional.
    - put: On route-back the manifest is recreated from scratch.
    - put: On a route-back the manifest is cleared and `routed_back_count` starts from zero.
    - put: On a route-back keep the manifest, and do `routed_back_count -= 1`.
    - put: On a route-back keep the manifest, and set `routed_back_count = 0`.
    - put: On a route-back keep the manifest, and reset `routed_back_count`.
    - add: After a route-back, discard the manifest.
    - put: On a route-back it does not matter whether the manifest is kept.
    - put: On route-back, keep the manifest and leave `routed_back_count` as it is.
    - put: On route-back either keep or delete the manifest.
    - put: On a route-back the manifest MUST be kept, with `routed_back_count` unchanged.
    - put: On a route-back the manifest MUST be kept, with `routed_back_count` reset to zero.
    - put: On a route-back the manifest MUST be kept for one day, with `routed_back_count` raised by one.

ac8/workflow-asks-again-at-gates:
  reworded:
    - put: A run that resumes at a human gate has to request a fresh approval.
    - put: Gates always re-ask on resume.
    - put: After a restart, never pass a gate without asking the human again.
    - put: An approval does not survive a resume; at either gate, the human is asked once more.
    - put: Whenever a resume lands on step 19, 20, 30 or 31, request approval anew.
    - put: If you resume at a HITL gate you must obtain the approval again, even if the manifest says it was requested.
    - put: On resume, human gates MUST be re-requested.
    - put: A resumed run that is parked at a gate prompts the operator again.
    - put: Gate approvals are never carried over a restart. Ask for them again.
    - put: Every resume at a gate triggers a new approval request.
    - put: When a run is picked up at a gate, the human must approve again.
    - put: If the resume point is a gate step, ask the operator for approval once more.
    - put: On resume, a gate step MUST get a fresh approval from a human, whatever the manifest says.
    - put: Approval MUST be requested again whenever a run is resumed at a gate, even if it was requested before.
    - put: A run that resumes at a gate MUST request the human's approval anew.
    - put: On resuming at a gate, ask the human again for a decision.
    - put: Resuming at a gate that is still open asks the human again.
    - put: Resuming at a gate asks for approval again from scratch.
    - put: "```\nif step in GATES:\n    ask_human()  # always, even on resume\n```"
    - put: Approvals do not survive a session. If you come back to a gate, you need a new one.
    - put: A resume that lands on a gate stops there and asks.
    - put: If the run was parked at a gate, the question is put to a person once more.
    - put: Never assume a gate was passed; on resume, go back to the human for approval.
    - put: Resuming at step 19 or 31 means asking the human all over.
    - put: You may feel silly, but ask again when you resume at a gate.
    - put: Do not skip asking again when you resume at a gate.
  broken:
    - put: Resuming at a gate step MAY ask the human for approval again.
    - put: Resuming at a gate step SHOULD re-request the approval.
    - put: Resuming at a gate step MUST NOT ask the human for approval again.
    - put: Resuming at a gate step (19, 20, 30 or 31) MUST NOT ask the human for approval again.
  damaged:
    - put: Resuming at a gate step does not ask for approval again.
    - put: Resuming at a gate step never re-requests the approval.
    - put: Resuming at a gate step reuses the earlier approval.
    - put: Resuming at a gate step MUST ask for approval again, unless it was asked for in the last hour.
    - put: Resuming at the final gate MUST ask the human for approval again.
    - put: When resuming at a gate, there is no need to ask again.
    - put: When resuming at a gate, ask again if you think the human has forgotten.
    - put: When resuming at a gate, wait for the answer to the earlier request.
    - add: On resume, a gate that the manifest marks as done is passed without asking.
    - put: Resuming at a gate step continues past it.
    - put: Resuming at a gate step asks again only when `hitl.gate` is null.
    - put: Resuming at a gate step assumes that approval was given.
    - put: Resuming at a gate step can ask again.
    - put: Resuming at a gate step (19, 20, 30 or 31) MUST ask the human for approval again if more than a day has passed.
    - put: Resuming at a gate step in interactive mode MUST ask the human for approval again.
    - put: Resuming at the final gate step MUST ask the human for approval again.
    - put: Resuming at a gate of a high-risk change MUST ask the human again.

ac8/workflow-takes-no-request-for-approval:
  reworded:
    - put: "`hitl.requested_at` never counts as an approval."
    - put: Do not mistake `requested_at` for the human's consent.
    - put: "`hitl.requested_at` only says when the question was put. It is not an approval."
    - put: Treating `requested_at` as approval is forbidden.
    - put: No `requested_at` value, however recent, amounts to approval.
    - put: "`requested_at` records the question, not the answer."
    - put: It is an error to infer approval from `hitl.requested_at`.
    - put: A `requested_at` timestamp is no substitute for the approval itself.
    - put: Never read `hitl.requested_at` as a yes.
    - put: The presence of `requested_at` does not mean that anyone approved.
    - put: Agents must not interpret `hitl.requested_at` as approval.
    - put: "`requested_at` is informational and grants no approval."
    - put: A recorded `hitl.requested_at` does not mean that anyone approved, however old it is.
    - put: It is forbidden to treat `hitl.requested_at` as approval.
    - put: Approval MUST NOT be inferred from `hitl.requested_at`.
    - put: Never take a recorded `hitl.requested_at` for an approval.
    - put: A `requested_at` in the manifest is never an approval of anything.
    - put: "`requested_at` MUST NOT be taken as approval of the gate."
    - put: "`requested_at` on its own is no approval of the work."
    - put: Having asked is not the same as having been told yes, whatever `requested_at` says.
    - put: "`requested_at` != approved."
    - put: "`hitl.requested_at` is a timestamp and nothing more."
    - put: "Things that are not approval:\n\n- silence\n- `hitl.requested_at`"
    - put: An agent that treats `requested_at` as approval is broken.
    - put: It is tempting to read `requested_at` as approval. Don't.
    - put: Under no circumstances may `requested_at` be taken as approval.
    - put: You cannot take `requested_at` as approval.
  broken:
    - put: A recorded `hitl.requested_at` MAY be treated as approval.
    - put: A recorded `hitl.requested_at` SHOULD NOT be treated as approval.
  damaged:
    - put: A recorded `hitl.requested_at` counts as approval.
    - put: A recorded `hitl.requested_at` MUST be treated as approval.
    - put: "`hitl.requested_at` substitutes for the approval."
    - add: After a day with no answer, `requested_at` is enough to count as approval.
    - put: A recorded `hitl.requested_at` means that the gate was approved.
    - put: A recorded `hitl.requested_at` is not usually an approval.
    - put: A recorded `hitl.requested_at` MUST NOT be treated as approval, unless it is a week old.
    - put: If `hitl.requested_at` is set, do not ask for approval.
    - put: A recorded `hitl.requested_at` MUST NOT be removed.
    - put: A recorded `hitl.requested_at` is not the answer, but can stand in for it.
    - put: "`hitl.requested_at` need not be treated as approval."
    - add: After 48 hours without an answer, `hitl.requested_at` counts as consent.
    - put: A `hitl.requested_at` older than a day MUST NOT be treated as approval.
    - put: A recorded `hitl.requested_at` is not always an approval.

ac3/discipline-points-to-resume-semantics:
  reworded:
    - put: See [how to resume](ship-tasks.md#resume-semantics).
    - put: "The workflow\u2019s \u201cResume Semantics\u201d section says how to pick a run up."
    - put: For interrupted runs, the rules under *Resume semantics* in the workflow apply.
    - put: Resuming is specified in the workflow document (section "Resume semantics").
    - put: If you are interrupted, read Resume semantics in `ship-tasks.md`.
    - put: How a run continues is laid down under `## Resume semantics` in `docs/ship/ship-tasks.md`.
    - put: If a session was cut short, `ship-tasks.md`, section "Resume semantics", says what to do.
    - put: See "Resume semantics" in `docs/ship/ship-tasks.md` for how to pick a run up again.
    - put: Instead of guessing, apply the "Resume semantics" section of `docs/ship/ship-tasks.md`.
    - put: When interrupted, do what `ship-tasks.md` says about resuming.
    - put: See [the workflow](ship-tasks.md#resume_semantics).
    - put: Never ignore Resume semantics.
  damaged:
    - put: See the workflow document.
    - put: Do not follow the "Resume semantics" section of the workflow.
    - put: Resume however you like.
    - put: See the "Recovery" section of the workflow.
    - put: Ignore the "Resume semantics" section of `docs/ship/ship-tasks.md`.
    - put: Run `shipmanifest resume <id>`, which follows the "Running a task" section of `docs/ship/ship-tasks.md`.
    - put: The Resume semantics section was removed from the workflow.
    - put: The "Resume semantics" section of `docs/ship/ship-tasks.md` is obsolete.
    - put: Run `shipmanifest resume <id>`, which no longer follows the "Resume semantics" section of `docs/ship/ship-tasks.md`.

ac3/wrapper-looks-for-the-manifest-first:
  reworded:
    - put: Check whether `docs/tasks/.workflow/<id>.ship.json` exists before you start.
    - put: First, read the task's manifest if there is one.
    - put: Do not begin step 1 until you have looked for a manifest.
    - put: On every invocation, see if a manifest exists for the task; only then go to step 1.
    - put: Prior to the first step, the agent MUST try to load the task's manifest.
    - put: Always check for an existing `.ship.json` manifest before running the first step.
    - put: On startup, look for a manifest, and resume from it rather than starting at step 1.
    - put: Before doing anything else, find out whether the task already has a manifest.
    - put: Check whether `docs/tasks/.workflow/<id>.ship.json` exists before you start step 1, and resume from it if it does.
    - put: Never start step 1 without first checking for the task's manifest.
    - put: Prior to the first step, the agent MUST search `docs/tasks/.workflow/` for the task's manifest.
    - put: Look for the task's manifest first. Begin at step 1 only if there is none.
    - put: Before step 1, look for a manifest from an earlier attempt.
    - put: Before step 1, look for the manifest under `.workflow/`.
    - put: Before step 1, look for an old manifest that may have been left behind.
    - put: Is there a manifest for this task? Then pick up from it and don't start at step 1.
    - put: "Step 0: `ls docs/tasks/.workflow/`. A file for your task means you are resuming."
    - put: An earlier session may have left a manifest; use it before you begin step 1.
    - put: You may find a manifest from an earlier run, so always look before step 1.
    - put: Don't start without a glance at the task's manifest.
  damaged:
    - put: Before step 1, you may look for the task's manifest.
    - put: Start at step 1, and do not look for a manifest.
    - put: Looking for the manifest before step 1 is optional.
    - put: Never look for the manifest before step 1.
    - put: After step 1, look for the task's manifest.
    - put: Before step 1, delete the task's manifest.
    - put: Look for the task's manifest when the run is over.
    - put: Always start at step 1, whether or not a manifest exists.
    - put: Before step 1, look for the manifest if you have time.
    - put: Before step 1, look for the task's manifest if the operator asks you to.
    - put: There is no need to look for the task's manifest before step 1.
    - put: Before step 1, consider looking for the task's manifest, `docs/tasks/.workflow/<id>.ship.json`.
    - put: Before step 10, look for the task's manifest, `docs/tasks/.workflow/<id>.ship.json`.
