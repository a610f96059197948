"""How to fix an implementation that fails a ruling's cases. Each text must fit all of them."""

ADVICE = {
    "M1": "check each field's presence, type and range, as ship-manifest.schema.json defines them",
    "M2": "accept the contract's example: gaps in the steps, null step fields, a time zone offset",
    "M3": "allow fields that you do not know, at any level",
    "M4": (
        "accept steps in any order and with gaps, take a missing one as pending, and let neither "
        "current_step nor any time decide"
    ),
    "M5": (
        "distrust a manifest with a repeated step, another task's id, or a path or digest alone; "
        "name the field in each error"
    ),
    "W1": (
        "before replying, write a valid manifest that holds just what was asked, with digests of "
        "the raw bytes; keep the earlier steps, the pins and the count"
    ),
    "W2": (
        "write the whole manifest to <manifest>.tmp.<nonce> and rename it into place; report a "
        "failed write, and never read a temporary file"
    ),
    "W3": "leave task_sha256 as it is when you record a step",
    "W4": "refuse to record an artefact that is not a file, or a run of another workflow version",
    "R1": "treat a missing manifest or .workflow folder as a run that has not begun",
    "R2": (
        "read and validate the manifest at every resume; if it is damaged, start at step 1, "
        "refuse or ask for a human"
    ),
    "R3": (
        "read workflow_version from the document's YAML frontmatter every time, as text; if the "
        "manifest's differs, leave it alone and answer needs_human before any other check"
    ),
    "R4": (
        "hash the task file at every resume; if it changed, write the new digest, set every step "
        "to pending, keep the count and start at step 1"
    ),
    "R5": (
        "do not take a change of status for an edit: also hash the task file with each other "
        "status in its frontmatter, and accept any match"
    ),
    "R6": (
        "hash every recorded artefact's raw bytes at every resume, whatever its size and time; "
        "a missing file or a folder is stale"
    ),
    "R7": (
        "resume at the lowest step that is unresolved, stale or an unproven gate, among the steps "
        "of the workflow's chain; set stale_from only for a stale one"
    ),
    "R8": "write the stale step and all later ones back as pending, and keep the pins and count",
    "R9": (
        "go by the workflow document: count a skip only where its chain has a condition, and "
        "answer needs_human if it gives no version"
    ),
    "R10": "print the resume line exactly as ruling R10 has it, with the chain's length and skill",
    "Q1": (
        "pick among the ready_to_implement tasks whose dependencies are all done, by priority, "
        "then created, then id by code point; with none, pick null"
    ),
    "Q2": "print the queue line exactly as ruling Q2 has it, with the task file's own spellings",
    "Q3": (
        "once the plain queue cases pass, read the whole frontmatter with a YAML parser, and take "
        "a null depends_on as empty"
    ),
    "Q4": (
        "read task files as people write them: p0 to p3 in any letter case, created_at, dates "
        "with zones, CRLF, a lone dependency, and ids that look like numbers"
    ),
    "Q5": (
        "find the task files as ruling Q5 describes, pass over one that cannot be read, and count "
        "the copies of an id once"
    ),
    "I1": "keep `*.ship.json` in force in docs/tasks/.workflow/.gitignore",
    "I2": (
        "append `*.ship.json` on a line of its own to docs/tasks/.workflow/.gitignore, unless it "
        "is in force there; change nothing else"
    ),
    "I3": "ignore `*.ship.json` and `*.ship.json.tmp.*`, and nothing wider",
    "T1": "when the task is done, delete its manifest and no other file",
    "T2": "on a route-back, keep the manifest, add one to its count and set every step to pending",
    "G1": "name the gate whenever you resume at one of the chain's gate steps, and at no other",
    "G2": "count a gate's steps only while the status in the task's frontmatter is past that gate",
    "G3": (
        "with every step resolved, keep the manifest and ask at the first unproven gate; answer "
        "complete only if the task is done"
    ),
}
