# A repo as release 0.1.0 and its user left it, by path. Never edit this file.
.agents/skills/ship-tasks/SKILL.md: |
  ---
  name: ship-tasks
  description: Takes a task in docs/tasks through implementation, review and testing to done, and resumes an interrupted run. Use it when asked to ship, implement or resume a task, or to pick the next one.
  ---

  # Ship tasks

  Before step 1, look for the task's manifest, `docs/tasks/.workflow/<id>.ship.json`: an earlier
  session may have done part of the work. This command looks for it, checks its proofs and prints the
  step to do. With no id, it first picks the next task.

  ```sh
  shipmanifest resume <id>
  ```

  Then follow `docs/ship/ship-tasks.md`, which describes each step, and
  `docs/ship/EXECUTION-DISCIPLINE.md`. After each step, record it:

  ```sh
  shipmanifest record <id> <step> done --artefact <file>
  ```

  At steps 19, 20, 30 and 31, ask a human and wait for the answer. `shipmanifest status` lists the
  runs in flight.
cases/ours.yaml: |
  - id: ac3/our-redone-step
    ruling: R8
    clause: 1.3
    says: Redoing a stale step leaves the steps after it stale.
    for_each: {step: [2, 5]}
    given: {done_through: 10, skipped: [3, 4]}
    play:
      - corrupt: {step: $step, how: append}
      - resume: {expect: {step: $step, stale_from: $step}}
      - record: {index: $step, leaves: [the-step, earlier-steps], writes: watched}
      - resume: {expect: {step: $step+1}}

  - id: ac8/our-gates
    says: Both gates ask.
    given: {done_through: 29, artefacts: none}
    play:
      - resume: {expect: {step: 30, gate: final_acceptance}}
      - sweep:
          steps: 20..19
          play:
            - rewind: {to: $step}
            - resume: {expect: {step: $step, gate: review_approval}}

  - id: ac3/our-wish
    level: should
    says: A wish that the reference does not grant, for the baseline to hold.
    given: {done_through: 2, task_text: "---\nid: TASK-DEMO-001\nstatus: draft\n---\nIt costs $last.\n"}
    play:
      - resume: {expect: {step: 1}}
docs/ship/EXECUTION-DISCIPLINE.md: |
  # Execution discipline

  How an agent behaves while it ships a task.

  ## Keep going

  Work through the steps in order, without asking for leave between them. Stop only at a human gate,
  at `needs_human`, or when something outside the repo blocks you. When you stop, say which task and
  step you are at, and what you need.

  ## Prove each step

  Record a step as `done` only after its work is on disk and you have seen its checks pass. Record a
  failure as `failed`. Never weaken a test to get past a step.

  ## Leave approvals to people

  Only a human approves the review and accepts the task. Silence is no approval, and neither is an
  earlier session's note or anything in a manifest.

  ## After an interruption

  Do not work out from memory where you were. Run `shipmanifest resume <id>`, which follows the
  "Resume semantics" section of `docs/ship/ship-tasks.md`. Do not edit a manifest by hand while the
  command is available.
docs/ship/SHIP-MANIFEST.md: |
  # The ship-manifest@1 contract

  A manifest notes how far one task has come through the workflow, and what proves it. It lives at
  `docs/tasks/.workflow/<id>.ship.json` and stays out of git. It is a cache: losing one costs only
  the work of doing its steps again. The rules for writing and resuming one are in
  `docs/ship/ship-tasks.md`, under "Resume semantics".

  ## Fields

  Every field is required. Other fields are allowed, and a tool that rewrites a manifest keeps them.

  | Field | Type | Meaning |
  |---|---|---|
  | `manifest_version` | the text `ship-manifest@1` | which contract this is |
  | `task_id` | text | the task's `id`, which is also in the file's name |
  | `task_sha256` | digest | of the task file when the run began |
  | `workflow_version` | text | the workflow's version when the run began |
  | `started_at` | timestamp | when the run began |
  | `updated_at` | timestamp | when the manifest was last written |
  | `current_step` | integer, 1 to 31 | for people; a resume works it out anew |
  | `routed_back_count` | integer, 0 or more | how often the task was sent back |
  | `steps` | list | one entry for each recorded step, in any order; an absent step is pending |
  | `steps[].index` | integer, 1 to 31 | the step's number |
  | `steps[].skill` | text | the step's skill in the workflow's chain |
  | `steps[].status` | `pending`, `done`, `failed` or `skipped-conditional` | how the step ended |
  | `steps[].artefact_path` | text or null | what the step produced, from the repo's root |
  | `steps[].artefact_sha256` | digest or null | of that file when the step was recorded |
  | `steps[].verdict` | text or null | the step's own verdict, such as `pass` |
  | `steps[].completed_at` | timestamp or null | when the step ended |
  | `hitl` | object | the question that is open to a human |
  | `hitl.gate` | null, `review_approval` or `final_acceptance` | the gate that asked |
  | `hitl.requested_at` | timestamp or null | when it asked; this is never an approval |

  A digest is the SHA-256 of a file's raw bytes, as 64 lower-case hex digits. A timestamp is ISO 8601
  with a date, a time and a zone. Timestamps are for people, and decide nothing.

  ## Example

  ```json
  {
    "manifest_version": "ship-manifest@1",
    "task_id": "TASK-API-001",
    "task_sha256": "0b9c2625dc21ef05f6ad4ddf47c5f203837aa32c5d1a7e4f9b8c6d3e2f1a0b9c",
    "workflow_version": "1.0.0",
    "started_at": "2026-03-01T09:30:00+00:00",
    "updated_at": "2026-03-01T09:41:00+00:00",
    "current_step": 2,
    "routed_back_count": 0,
    "steps": [
      {
        "index": 1,
        "skill": "repo-context-map-author",
        "status": "done",
        "artefact_path": "docs/tasks/.workflow/TASK-API-001/1-repo-context-map-author.md",
        "artefact_sha256": "5e884898da28047151d0e56f8dc6292773603d0d6aabbdd62a11ef721d1542d8",
        "verdict": "pass",
        "completed_at": "2026-03-01T09:41:00+00:00"
      }
    ],
    "hitl": {"gate": null, "requested_at": null}
  }
  ```
docs/ship/ship-tasks.md: |
  ---
  workflow_id: ship-tasks
  workflow_version: 1.0.0
  skill_chain:
    - { step: 1, skill: repo-context-map-author }
    - { step: 2, skill: repo-context-map-audit }
    - { step: 3, skill: architecture-decision-record-author, condition: "the change crosses a module boundary" }
    - { step: 4, skill: architecture-decision-record-audit, condition: "step 3 ran" }
    - { step: 5, skill: edge-case-matrix-author }
    - { step: 6, skill: edge-case-matrix-audit }
    - { step: 7, skill: mock-contract-test-author, condition: "the task calls an outside service" }
    - { step: 8, skill: mock-contract-test-audit, condition: "step 7 ran" }
    - { step: 9, skill: implementation-plan-author }
    - { step: 10, skill: implementation-plan-audit }
    - { step: 11, skill: observability-injection-author }
    - { step: 12, skill: observability-injection-audit }
    - { step: 13, skill: backlog-state-update-author }
    - { step: 14, skill: backlog-state-update-audit }
    - { step: 15, skill: backlog-state-update-author }
    - { step: 16, skill: backlog-state-update-audit }
    - { step: 17, skill: code-review-author }
    - { step: 18, skill: code-review-audit }
    - { step: 19, skill: backlog-state-update-author }
    - { step: 20, skill: backlog-state-update-audit }
    - { step: 21, skill: backlog-state-update-author }
    - { step: 22, skill: backlog-state-update-audit }
    - { step: 23, skill: coverage-gate-author }
    - { step: 24, skill: coverage-gate-audit }
    - { step: 25, skill: debugging-cycle-author, condition: "a test failed in step 23" }
    - { step: 26, skill: debugging-cycle-audit, condition: "step 25 ran" }
    - { step: 27, skill: task-audit }
    - { step: 28, skill: clean-rerun-gate }
    - { step: 29, skill: static-checks-gate }
    - { step: 30, skill: backlog-state-update-author }
    - { step: 31, skill: backlog-state-update-audit }
  ---

  # Ship tasks

  This workflow takes one task from `ready_to_implement` to `done` in 31 steps. Two human gates stand
  on the way. A session may end at any step, and the next one picks up where the proof runs out.

  ## Tasks

  A task is the file `docs/tasks/<module>/<id>-<slug>/spec.md`. Its frontmatter looks like this, and
  its body says what to build and how to tell that it works.

  ```yaml
  id: TASK-API-001
  title: Reject expired tokens
  status: ready_to_implement
  priority: MUST
  created: 2026-03-01
  depends_on: []
  ```

  The task's frontmatter is the record of truth for its status. If the repo has a
  `docs/tasks/BACKLOG.md`, its rows (`- [status] <id>-<slug> - <title>`) follow the frontmatter.
  During a run, change nothing in the task file but the `status` value: any other edit restarts it.

  ## Running a task

  1. Run `shipmanifest resume`, with the task's id if you were given one. It prints the step to do.
  2. Do that step, as the table below describes it.
  3. Write what the step produced to a file of its own, `docs/tasks/.workflow/<id>/<step>-<skill>.md`.
  4. Run `shipmanifest record <id> <step> done --artefact <that file> --verdict pass`.
  5. Go on with the next step. After step 31, run `shipmanifest finish <id> done`.

  Record a step whose condition does not hold as `skipped-conditional`, and one that did not succeed
  as `failed`. An artefact is a report that nothing edits afterwards, so do not name a source file,
  the task file or the backlog as one. Steps that only change the status need no artefact.

  | Exit status | Meaning | What to do |
  |---|---|---|
  | 0 | go on | do the step that was printed |
  | 1 | no task is eligible | tell the operator, and stop |
  | 2 | refused | read the message, and mend the cause |
  | 3 | needs a human | show the message to the operator, and stop |
  | 4 | a gate awaits approval | ask the operator, and wait for the answer |

  ## The steps

  An `-audit` step checks the step before it with fresh eyes. If it finds a fault, record the step
  that was audited as `failed`, and do it again: a resume reads a step's status, never its verdict.

  | Steps | Work | Status afterwards |
  |---|---|---|
  | 1, 2 | Map the code that the task touches: modules, callers, tests and conventions. | `implementing` |
  | 3, 4 | Write down the design decision, the options that lost and why. | |
  | 5, 6 | List the edge cases, each with its expected result and the test that will cover it. | |
  | 7, 8 | Write a mock of the outside service, and tests that hold it to the real contract. | |
  | 9, 10 | Plan the change, then write the code and its tests. | |
  | 11, 12 | Add the logs and metrics that would explain a failure in production. | |
  | 13, 14 | Hand the work in for review. | `ready_to_review` |
  | 15, 16 | Take up the review. | `reviewing` |
  | 17, 18 | Review the diff against each requirement and each edge case. | |
  | 19, 20 | **Gate `review_approval`.** Show the review to a human, and ask for approval. | `ready_to_test` |
  | 21, 22 | Take up the testing. | `testing` |
  | 23, 24 | Run the tests, and measure their coverage of the changed files. | |
  | 25, 26 | Find the cause of each failure, mend it, and run the tests again. | |
  | 27 | Trace each requirement of the task to a test that passed. | |
  | 28 | Run the whole test suite again in a clean checkout. | |
  | 29 | Run the repo's build, linters and type checks. | |
  | 30, 31 | **Gate `final_acceptance`.** Show the evidence to a human, and ask for acceptance. | `done` |

  At a gate, the status MUST NOT change until a human has said yes. If the human says no, or a step
  cannot be made to pass, set the status to `ready_to_implement` and run
  `shipmanifest finish <id> route-back`.

  ## Resume semantics

  Each run keeps a manifest at `docs/tasks/.workflow/<id>.ship.json`, whose fields
  `docs/ship/SHIP-MANIFEST.md` defines. The manifest is only a cache of proven work. The
  `shipmanifest` commands carry out all of this section; without them, follow it by hand.

  ### Writing

  The manifest MUST be written after every completed, failed or skipped step. Each write MUST go to a
  temporary file, `<manifest>.tmp.<nonce>`, which is then renamed over the manifest. A leftover
  temporary file is never read.

  ### Resuming

  Apply the first of these rules that fits.

  1. With no manifest, or one that cannot be trusted, start at step 1.
  2. If the manifest's `workflow_version` differs from this document's, the run MUST stop with
     `needs_human`. Only the operator may choose `shipmanifest resume <id> --afresh`.
  3. If the task file no longer matches `task_sha256`, in more than its `status` value, every step is
     stale. Pin the new digest, keep `routed_back_count`, and start at step 1.
  4. Otherwise every recorded artefact MUST be hashed again. A hash mismatch makes that step and all
     later steps stale, and they are set to `pending`. Go on at the earliest step that is stale,
     failed, pending, absent or an unproven gate.

  ### Gates

  Resuming at a gate step (19, 20, 30 or 31) MUST ask the human for approval again. A recorded
  `hitl.requested_at` MUST NOT be treated as approval. Gate steps that the manifest marks as done
  count only when the task's status shows the approval: `ready_to_test`, `testing` or `done` for the
  review, and `done` for the final acceptance.

  ### Ending

  When the task reaches `done`, the manifest MUST be deleted. On a route-back the manifest MUST be
  kept, with `routed_back_count` raised by one. Its steps are then set to `pending`, so that the next
  run starts at step 1.

  ### Queue

  With no task id, take the tasks at `ready_to_implement` whose `depends_on` are all `done`. They MUST
  be ordered by priority (`MUST`, `SHOULD`, `COULD`), then by `created` ascending, then by id
  ascending. Before step 1, echo the pick to the operator as
  `queue: picked <id> (priority=<p>, created=<d>) over <n> other eligible tasks`.

  ## Changing this document

  A change to the chain or to a rule here needs a higher `workflow_version`, because runs in flight
  were proven under the old rules.
docs/tasks/.workflow/.gitignore: |
  *.ship.json
docs/tasks/.workflow/API-1.ship.json: |
  {
    "manifest_version": "ship-manifest@1",
    "task_id": "API-1",
    "task_file": "docs/tasks/api/API-1-tokens/spec.md",
    "task_sha256": "48af7d938564caf9f0f8fdd31e03c824148d9371f587738a63b7a3c89c1fe77b",
    "workflow_version": "1.0.0",
    "started_at": "2027-01-04T12:40:20+00:00",
    "updated_at": "2027-01-04T12:40:21+00:00",
    "current_step": 4,
    "routed_back_count": 0,
    "steps": [
      {"index": 1, "skill": "repo-context-map-author", "status": "done", "artefact_path": "reports/1.md", "artefact_sha256": "7f6d7a9f044514b25b63a42598c8863ddd1a11d2800ebc3bbfaf73d914c9e2ba", "verdict": "pass", "completed_at": "2027-01-04T12:40:20+00:00"},
      {"index": 2, "skill": "repo-context-map-audit", "status": "done", "artefact_path": "reports/2.md", "artefact_sha256": "b642232923d7b4587c6de48ff8deaa1c91345120235a94c9360ade1000782d28", "verdict": "pass", "completed_at": "2027-01-04T12:40:20+00:00"},
      {"index": 3, "skill": "architecture-decision-record-author", "status": "skipped-conditional", "artefact_path": null, "artefact_sha256": null, "verdict": null, "completed_at": "2027-01-04T12:40:21+00:00"}
    ],
    "hitl": {"gate": null, "requested_at": null}
  }
docs/tasks/.workflow/API-2.ship.json: |
  {
    "manifest_version": "ship-manifest@1",
    "task_id": "API-2",
    "task_file": "docs/tasks/api/API-2-tokens/spec.md",
    "task_sha256": "c61687b313a75f78b68c9e14b6f85125e89376f47df14874a6c268804954b6ba",
    "workflow_version": "1.0.0",
    "started_at": "2027-01-04T12:40:20+00:00",
    "updated_at": "2027-01-04T12:40:21+00:00",
    "current_step": 1,
    "routed_back_count": 1,
    "steps": [
      {"index": 1, "skill": "repo-context-map-author", "status": "pending", "artefact_path": null, "artefact_sha256": null, "verdict": "no map", "completed_at": "2027-01-04T12:40:21+00:00"}
    ],
    "hitl": {"gate": null, "requested_at": null}
  }
docs/tasks/api/API-1-tokens/spec.md: |
  ---
  id: API-1
  status: implementing
  priority: MUST
  created: 2026-03-01
  ---
  Reject expired tokens.
docs/tasks/api/API-2-tokens/spec.md: |
  ---
  id: API-2
  status: ready_to_implement
  priority: MUST
  created: 2026-03-01
  ---
  Reject expired tokens.
known.txt: |
  # Known failures: subject, result id and, for a repo check, the finding.
  # `pytest --ship-conformance --ship-update-baseline` rewrites this file, and keeps comments.
  baseline-version 1
  reference ac3/our-wish
  repo ac6/temporary-files-are-ignored docs/tasks/.workflow/.gitignore
reports/1.md: |
  Step 1.
reports/2.md: |
  Step 2.
shipmanifest.toml: |
  profiles = ["ship"]
  implementations = ["reference"]
  baseline = "known.txt"
  cases = "cases"
  timeout = 30
  startup_timeout = 40
  installer_timeout = 60

  [documents]
  workflow = "docs/ship/ship-tasks.md"

  [sentences]
  "ac7/workflow-deletes-on-done" = "When the task reaches `done`, the manifest MUST be deleted."
  "ac3/workflow-has-resume-semantics" = "Resume semantics"

  [waivers]
  "3f1c9a7b20de" = "wording only; no run in flight is affected"
