# A repo as release 0.2.0 left it: `install --short`, one `confirm --same-version`, and a run at its
# final gate. Never edit this file.
.agents/skills/ship-tasks/SKILL.md: |
  ---
  name: ship-tasks
  description: Takes a task in docs/tasks through implementation, review and testing to done, and resumes an interrupted run. Use it when asked to ship, implement, resume, approve or reject a task, or to pick the next one.
  ---

  # Ship tasks

  Before step 1, look for the task's manifest, `docs/tasks/.workflow/<id>.ship.json`: an earlier
  session may have done part of the work. This command looks for it, checks its proofs and prints the
  step to do. With no id, it first picks a new task. `shipmanifest status` lists the unfinished runs.

  ```sh
  shipmanifest resume <id>
  ```

  Read `docs/ship/ship-tasks.md` and `docs/ship/EXECUTION-DISCIPLINE.md`, and follow them. They
  describe each step, the human gates, and how to work by hand if `shipmanifest` is not installed.
  After each step, record it, and do what the command prints next:

  ```sh
  shipmanifest record <id> <step> done --artefact <report>
  ```

  At a gate, ask a human and wait for the answer.
.claude/skills/ship-tasks/SKILL.md: |
  ---
  name: ship-tasks
  description: Takes a task in docs/tasks through implementation, review and testing to done, and resumes an interrupted run. Use it when asked to ship, implement, resume, approve or reject a task, or to pick the next one.
  ---

  Read `.agents/skills/ship-tasks/SKILL.md`, from the repo's root, and follow it.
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
  "Resume semantics" section of `docs/ship/ship-tasks.md`. Without the command, follow that section
  by hand. Do not edit a manifest by hand while the command is available.
  Run the linter.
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

  ## Extra fields

  The `shipmanifest` command adds these. None is required, and none can stand in for an approval.

  - `task_file`: the task file's path.
  - `task_status`, in a step's entry: the task's status when the step was recorded.
  - `attempts`: a list with an object for each route-back. It holds `attempt` (1 for the first),
    `ended_at`, `reason`, and that attempt's entries under `steps`.
  - `withdrawn`: how to bring stale steps back if their files return. Do not write it by hand.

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
        "artefact_path": "docs/tasks/.workflow/TASK-API-001/attempt-1/1-repo-context-map-author.md",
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
    - { step: 1, skill: plan }
    - { step: 2, skill: build }
    - { step: 3, skill: test }
    - { step: 4, skill: document, condition: "users or operators will notice the change" }
    - { step: 5, skill: review }
    - { step: 6, skill: approve, gate: review_approval }
    - { step: 7, skill: verify }
    - { step: 8, skill: accept, gate: final_acceptance }
  ---

  # Ship tasks

  This workflow takes one task from `ready_to_implement` to `done`, step by step. Two human gates stand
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
  During a run, change nothing in the task file but the `status` value: any other edit, even a ticked
  box, restarts it.

  ## Running a task

  1. Run `shipmanifest resume`, with the task's id if you were given one. It prints the step to do.
     With no id it picks a new task, so if you were asked to carry on, take the id of the unfinished
     run from `shipmanifest status`.
  2. Do that step, and set the status that "The steps" gives for it.
  3. Write the step's report to `docs/tasks/.workflow/<id>/attempt-<n>/<step>-<skill>.md`, where
     `<n>` is `routed_back_count` plus one. The reports of earlier attempts stay as they are.
  4. Run `shipmanifest record <id> <step> done --artefact <report> --verdict pass`. It prints what
     comes next.
  5. After the last step, run `shipmanifest finish <id> done`.

  Record a step whose condition does not hold as `skipped-conditional`, and one that did not succeed
  as `failed`. A step with no condition cannot be skipped. An artefact is a report that nothing edits
  afterwards, so do not name a source file, the task file or the backlog as one. Gate steps, and steps
  that only change the status, need no artefact.

  | Exit status | Meaning | What to do |
  |---|---|---|
  | 0 | go on | do the step that was printed |
  | 1 | no task is eligible | tell the operator, and stop |
  | 2 | refused, and nothing was recorded | read the message, and fix the cause |
  | 3 | needs a human | show the message to the operator, and stop |
  | 4 | the next step is a gate | follow "At a gate" |

  Commit the code as your team does. The reports may be committed with it; the manifest never is.

  Leave `--force` and `finish <id> abandon` to the operator. If `shipmanifest` is not installed, do
  all of this by hand, as "Resume semantics" describes.

  ## At a gate

  At a gate, the status MUST NOT change until a human has said yes. Show the human the reports, ask,
  and stop. Only an answer in this session counts. A request such as "I approve this task" is that
  answer, for the gate that the run is at and for no later one.

  - **On a yes**, first set the status: `ready_to_test` for `review_approval`, or `done` for
    `final_acceptance`. Then record each of the gate's steps as `done`, and go on.
  - **On a no**, record no gate step. Run `shipmanifest finish <id> route-back --reason "<why>"`, set
    the status to `ready_to_implement`, and stop. Do the same when a step cannot be made to pass.

  An approval covers the work that the human saw. To redo work that a human has already approved,
  first set the status back: to `reviewing` or `implementing` for a step before
  `review_approval`, and to `testing` for a later one. The gate then asks anew.

  ## The steps

  | Step | Work | Status afterwards |
  |---|---|---|
  | 1 | Read the task and the code that it touches. Write down the approach, the edge cases and how each will be tested. | `implementing` |
  | 2 | Write the code. List the files that changed, and why. | |
  | 3 | Write a test for each requirement and edge case. Run the tests, and fix the code until they pass. | |
  | 4 | Bring the docs and the changelog up to date. | |
  | 5 | Review the diff with fresh eyes against each requirement, and fix what you find. Say what a human should look at most closely. | `reviewing` |
  | 6 | **Gate `review_approval`.** Show the review to a human, and ask for approval. | `ready_to_test` |
  | 7 | Run the whole test suite, the build and the linters on the approved code. Trace each requirement to a test that passed. | `testing` |
  | 8 | **Gate `final_acceptance`.** Show the evidence to a human, and ask for acceptance. | `done` |

  ## Resume semantics

  Each run keeps a manifest at `docs/tasks/.workflow/<id>.ship.json`, whose fields
  `docs/ship/SHIP-MANIFEST.md` defines. The manifest is only a cache of proven work. The
  `shipmanifest` commands carry out all of this section; without them, follow it by hand.

  ### Writing

  The manifest MUST be written after every completed, failed or skipped step. Each write MUST go to a
  temporary file, `<manifest>.tmp.<nonce>`, which is then renamed over the manifest. A leftover
  temporary file is never read.

  A step has one entry, with the chain's skill and its artefact's digest. Recording a step sets all
  later entries to `pending`, and leaves `task_sha256` and `workflow_version` as they are.

  ### When not to go on

  Look at the task's status first. Write nothing, stop and tell the operator if:

  - it is `on_hold`, `closed`, `cannot_reproduce` or `duplicate`;
  - it has gone back to `ready_to_implement` since a step was recorded, which may be a rejection;
  - the task has yet to start, and one of its `depends_on` is not `done`.

  ### Resuming

  Apply the first of these rules that fits.

  1. With no manifest, or one that cannot be trusted, write a new one and start at step 1.
  2. If the manifest's `workflow_version` differs from this document's, the run MUST stop with
     `needs_human`. Leave the manifest as it is. Only the operator may choose
     `shipmanifest resume <id> --afresh`.
  3. If the task file no longer matches `task_sha256`, in more than its `status` value, every step is
     stale. Set every entry to `pending`, pin the new digest, keep `routed_back_count`, and start at
     step 1.
  4. Otherwise every recorded artefact MUST be hashed again. A hash mismatch makes that step and all
     later steps stale, and they are set to `pending`. Go on at the earliest step that is stale,
     failed, pending, absent or an unproven gate.

  To apply rule 3, hash the task file with each status in turn, from `ready_to_implement` to `done`.
  If one of them gives `task_sha256`, the task is the same. So is a task that a human has accepted,
  at its final gate, whatever was added to it. In rule 4, a missing artefact fails the check.

  ### Gates

  Resuming at a gate step MUST ask the human for approval again. A recorded `hitl.requested_at`
  MUST NOT be treated as approval. Gate steps that the manifest marks as done count only when the
  task's status shows the approval: `ready_to_test`, `testing` or `done` for the review, and `done`
  for the final acceptance.

  ### Ending

  When the task reaches `done`, the manifest MUST be deleted. On a route-back the manifest MUST be
  kept, with `routed_back_count` raised by one. Its entries are copied to `attempts` with the reason,
  and then set to `pending`, so that the next run starts at step 1.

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
  *.ship.json.tmp.*
docs/tasks/.workflow/API-1.ship.json: |
  {
    "manifest_version": "ship-manifest@1",
    "task_id": "API-1",
    "task_file": "docs/tasks/api/API-1-tokens/spec.md",
    "task_sha256": "6870cbd0384eb61c40529431778914fddd893be262a3da07090e79d7ab87c40a",
    "workflow_version": "1.0.0",
    "started_at": "2027-01-04T17:36:43+00:00",
    "updated_at": "2027-01-04T17:36:44+00:00",
    "current_step": 8,
    "routed_back_count": 0,
    "steps": [
      {"index": 1, "skill": "plan", "status": "done", "artefact_path": "docs/tasks/.workflow/API-1/attempt-1/1.md", "artefact_sha256": "7f6d7a9f044514b25b63a42598c8863ddd1a11d2800ebc3bbfaf73d914c9e2ba", "verdict": "pass", "completed_at": "2027-01-04T17:36:43+00:00", "task_status": "implementing"},
      {"index": 2, "skill": "build", "status": "done", "artefact_path": "docs/tasks/.workflow/API-1/attempt-1/2.md", "artefact_sha256": "b642232923d7b4587c6de48ff8deaa1c91345120235a94c9360ade1000782d28", "verdict": "pass", "completed_at": "2027-01-04T17:36:43+00:00", "task_status": "implementing"},
      {"index": 3, "skill": "test", "status": "done", "artefact_path": "docs/tasks/.workflow/API-1/attempt-1/3.md", "artefact_sha256": "e0906eb595dcf674e9c991d9baff8a7b40fde4978b4c65c44b7ea98d47d8b40c", "verdict": "pass", "completed_at": "2027-01-04T17:36:43+00:00", "task_status": "implementing"},
      {"index": 4, "skill": "document", "status": "done", "artefact_path": "docs/tasks/.workflow/API-1/attempt-1/4.md", "artefact_sha256": "0d32ebb5e44732c6da4df46c8e8e389cfba1f1eacbfd060af06e83c8263eda69", "verdict": "pass", "completed_at": "2027-01-04T17:36:43+00:00", "task_status": "implementing"},
      {"index": 5, "skill": "review", "status": "done", "artefact_path": "docs/tasks/.workflow/API-1/attempt-1/5.md", "artefact_sha256": "3344c8c5d2d659cba99538606d05894ba5327ea3aa422102e0faf063129623c6", "verdict": "pass", "completed_at": "2027-01-04T17:36:44+00:00", "task_status": "reviewing"},
      {"index": 6, "skill": "approve", "status": "done", "artefact_path": "docs/tasks/.workflow/API-1/attempt-1/6.md", "artefact_sha256": "39b80af6281cfb6b32a3e01581bdb96e39bfbb987c16316da38e155d5fcf9894", "verdict": "pass", "completed_at": "2027-01-04T17:36:44+00:00", "task_status": "ready_to_test"},
      {"index": 7, "skill": "verify", "status": "done", "artefact_path": "docs/tasks/.workflow/API-1/attempt-1/7.md", "artefact_sha256": "adabd358d5418b628d5ab37ea929c1669b1fb0d6b78af613929626f8fea11b88", "verdict": "pass", "completed_at": "2027-01-04T17:36:44+00:00", "task_status": "testing"}
    ],
    "hitl": {"gate": "final_acceptance", "requested_at": "2027-01-04T17:36:44+00:00"}
  }
docs/tasks/.workflow/API-1/attempt-1/1.md: |
  Step 1.
docs/tasks/.workflow/API-1/attempt-1/2.md: |
  Step 2.
docs/tasks/.workflow/API-1/attempt-1/3.md: |
  Step 3.
docs/tasks/.workflow/API-1/attempt-1/4.md: |
  Step 4.
docs/tasks/.workflow/API-1/attempt-1/5.md: |
  Step 5.
docs/tasks/.workflow/API-1/attempt-1/6.md: |
  Step 6.
docs/tasks/.workflow/API-1/attempt-1/7.md: |
  Step 7.
docs/tasks/api/API-1-tokens/spec.md: |
  ---
  id: API-1
  status: testing
  priority: MUST
  created: 2026-03-01
  shipped: null
  ---
  Reject expired tokens.
shipmanifest.lock: |
  # The confirmed wording of the workflow's documents. `shipmanifest confirm` writes it.
  lock_version = 1
  workflow_version = "1.0.0"

  [[same_version]]
  reason = "a reminder; no step changes"
  digest = "53e1459360d01911bb85f3083e61954b"

  [documents.workflow]
  digest = "dae61a447360410a2f26cb865d885821"
  sentences = """
  12b86bsu
  bfbfbxp
  db60ab
  cf916bhjv
  224a5bvjj
  d4f1abvjh
  c7738bajvgzzsvjpt
  18fb8bdjc
  761fbbfjfke
  418cabvjt
  c2224bmjdkl
  5dbf6su
  4f1e2nzvceoknkbcb
  fb15bznpwzpu
  72ab7zrrjvbbapuceonpbor
  29e7du
  15c3dzetpzvubnyox
  a9c3dcgyqnacqqknjaenxdcl
  3f21em
  b871cnegj
  281b5oibx
  adbdfuk
  a4546pa
  6e77bnuvk
  45fc0r
  ed5de
  fdd08pesgtpivtpcu
  65759kpgtzvusxcgunyoypg
  a88c8tzxtwkpezuputbpkrzfnkc
  7da00xze
  d2c6fxkylpesnkfryc
  09952cmpbne
  50aa2lpncezqeykfrknkzipnvpexoku
  48965edbakpudpnhpc
  50146qpbscnvuznoubjxnutguc
  9bfa9pxvzeghbd
  6bf56xkinbktcmf
  d90e9cmkhu
  eacb3sphbxkank
  98197izbfgoowhalacdsohht
  b9d09zblpgbua
  89479fttzcdwgfyeoozhzpezzpshc
  03f11knandbtpuapt
  de245vurkne
  d79d7xfzepbdlm
  e0b87hpetbxpbai
  023fbvhawlkfpuaupr
  ac97evaznbpunpbai
  74cb1apubtzkyvzk
  7eb3ecphhopo
  637f0pxruwlcpqrt
  bb189dtaanknpb
  b98e6kktotelvncdhyai
  0f6a9vzk
  dbd38vzkpuaotrzntbr
  223cfbpnpxhai
  6532ebfiknro
  a62e2zaahwfnetdippkdpxtvappbc
  d5e90zzrwkpuupezkpl
  5e297sidvpksnhkafz
  a2968zzpipkb
  bad6bxkanpjppkpunkai
  e6daaeppbzbbuynf
  3ca8bfhdpqdpno
  282c7nlqdzntoswkpujnnzypzbceanspzbc
  646f9pkseb
  1d370pn
  b7778bquf
  2a374hfpeaphdcpqrpipuvaedvuby
  508cfvqphbpddoap
  12152vqzhpdyaudxpdauphrbf
  f33fbabpvapfoni
  f40a3dcpqlzimdyaukfjkkznjnvedn
  4bd61fkebpcnznahphu
  e879cvxpphcpjapezpshjdynzhdgs
  0bda5mklbpjnznahpmk
  ab932ya
  2cc1bdxqzqvvuznsfflvssqxl
  85611pqtbzpvcq
  34c3apktkrlvnqrfyccd
  3f7b5i
  4c9d1pqauvsfatzab
  5f5a2dqafnzkzqhnytskxpq
  985aczgkztrf
  47474zbtcflpdsjactsx
  4133akzbhlbcnjasyaxhbd
  9e636bonfz
  8107anvpesuw
  5de2fqwiaxpbk
  f311bctqmazz
  f4760ctjjnkzzblkyruzb
  5967cpetknxacvcrtok
  57fe1c
  0c0fagpwvtydj
  5c055lpqzcdbuxqzqcaxvbh
  55a08kpqsxjonvspxailz
  aab2edpqhct
  23b22bpbrekynm
  61bb4kpezpphykzncutfbtr
  7e8b2kffnjupqxvgaxvbh
  29becjfktauog
  e61ffzojydbalbnrabdknj
  771b3fzvpmbdtrtjyzfhk
  44edbngpvopezldukzoknk
  9f8e0kcvfhypetpp
  b519dytzedzntwvcwkoltnc
  ad7b8kpazqtyph
  e8549p
  e15abcvzkbahpnphg
  8e263zkokaounhh
  12cbakndpqohkubbpesurphuszkppcakppwm
  99368t
  48813bpexkpqaur
  3e83azzpjpqauklgocc
  c36b2ccdanelppasknjydpuxvvbh
  3aa9dg
  a2f7blpenipuvkfrdlk
  63e76bautcpajxscnnscnn
  d1551cbhmpsnpbhgwnpcnxxupbu
  a121fpnv
  a4428ztnpdznzpoazjxxokkrcrpxy
  """

  [documents.contract]
  digest = "7a9489038e9b4793b6333f1d377d67eb"
  sentences = """
  f517apsqhw
  58fe6zqsekcetempzakpc
  d8f51cuvvuznsfatrvb
  aefdactzpxcabpqvscng
  11810pypiaccdkvssuxrya
  7f11al
  cdd16fpta
  e5919pldnazodizqqf
  cd6f8ppr
  62a01ppqsqhywnt
  25ab5fqpesnytxkpzso
  1099fyxvpezbpxa
  c008axqpzsmbpxa
  36b66cmbpxa
  d21a9ambpqlhv
  7cfdeqphndpozylcrb
  bb71fgpxzzejpelqj
  53736nbcfpdkbkbxfybtj
  591bbnkphndpbsy
  a1218njqpbsjkpzsd
  ed7ffnujktzalepbx
  552c5nhqzmkpbwopgsn
  2b08dndxzmvdzbpblk
  bc749nmqzmpbsumahf
  8dc32nnmzmbpbx
  8c740oepodtsnzn
  29a28okmezlpkdk
  18080okmzmbckntrfh
  faa45zxtpzsvzzsqohlzdik
  cc5bczmtlblzizsazc
  cc69aodpoaiw
  7727ail
  334e7pkiwt
  480b6itaairwkpfh
  644a2ypezsw
  c1ea7ykzbsfpesubpblk
  34c27ezblfepdpj
  cfe88cxohppwspadoscrn
  b112elenbrnjkwdq
  9d43feoqccd
  80da4e
  51c41f
  021fb
  ee8f2psqh
  d5a45fegj
  91ee8ys
  40acaxp
  3091fcuvlqccc
  46293auvljccc
  c3a8eqv
  164c0gx
  1862an
  021fb
  72b5akh
  275a5jgqwi
  49f78uk
  8b4abhvuzegjohhgqwix
  92db0dr
  0691fmf
  f8a06nuvljccc
  d10b3
  3ff65
  023ebokmkm
  d10b3
  ed5de
  """

  [documents.discipline]
  digest = "043a6d11c5d6753fdad0e36fb777cf3b"
  sentences = """
  baf27cw
  470a1efiodceze
  41f22vb
  d7b60qmpnkxrjpdkf
  1095dibvznkvzzbvvpgpf
  0c701bfikyeabfdvakfa
  f12e1ldb
  7242dizbhkbscqtzsafldcrf
  f0548izdht
  3bae5rkzhndlzb
  b424bdtno
  1bdf5bznhpcafpe
  93301btphajtfzrshzzkzq
  1fa3asfr
  8b557eoqroknfr
  4ef1dxkynydpyaqvvssux
  fc2b1rpiydqcd
  244d9eokzqcddpito
  061acxpk
  """

  [documents.wrapper]
  digest = "0b32addcd4664b1a760637582ffd219d"
  sentences = """
  5127aosu
  905b7mvzekvumncasnkatfzxicbknsvyfzizeznspuc
  5dbf6su
  b2c88cbhnppesqvuznsffzrrlkkvpq
  d06aaniypcrcyampbne
  3d45alpncwezqe
  d5ddekuhpeo
  cfbddf
  f4cf4kyn
  ed5de
  93df6fvssuxavscwxayf
  a0592budbpnpaenqcdkktot
  9482fsdbicaekpimu
  cfbddf
  8d49akinbktc
  ed5de
  b12bdvzkhznasppi
  """
shipmanifest.toml: |
  implementations = ["reference"]
  baseline = "known.txt"
  cases = "cases"
  agent_timeout = 300
  agent_files = ["AGENTS.md"]
cases/ours.yaml: |
  - id: ac8/our-review-comes-back
    ruling: G2
    says: Work after the review does not stand in for the approval.
    when: $review.last+1 in $work
    given: {done_through: $review.last+1, status: reviewing}
    play:
      - resume: {expect: {step: {one_of: $review.steps}, gate: review_approval}}

  - id: ac3/our-wish
    says: A stale step is forgiven, which no implementation does.
    for_each: {step: [1, $early]}
    given: {done_through: $middle}
    play:
      - corrupt: {step: $step}
      - resume: {expect: {step: $middle+1}}
known.txt: |
  # Known failures: subject, result id and, for a repo check, the finding.
  # `pytest --ship-conformance --ship-update-baseline` rewrites this file, and keeps comments.
  baseline-version 1
  reference ac3/our-wish/1
  reference ac3/our-wish/early
