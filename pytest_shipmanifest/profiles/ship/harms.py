"""What goes wrong when a ruling is broken, in the words of a report."""

# The most harmful first: a human passed over, then bad work trusted, then good work lost.
HARMS = {
    "G2": "A gate counts as passed, though the task's status shows no approval",
    "G1": "A gate does not ask, or an ordinary step does",
    "G3": "A run whose steps are all recorded ends wrongly",
    "T2": "A route-back is not counted, or the rejected work still counts",
    "R6": "A changed or missing artefact is not redone, or an intact one is",
    "R8": "Steps built on a stale one count again once it is redone",
    "R7": "The run goes on at the wrong step",
    "R4": "An edited task does not restart the run properly",
    "R3": "Workflow versions are compared wrongly",
    "R9": "A skip or a missing version is trusted",
    "R2": "A damaged manifest is trusted, or causes a crash",
    "M5": "A manifest that contradicts itself is trusted",
    "M4": "The order of entries, or a summary field, decides the resume",
    "W3": "Recording a step hides an edit to the task",
    "R5": "A change of status alone restarts the run",
    "W2": "An interrupted write can tear the manifest",
    "W1": "A step is not recorded properly",
    "T1": "Finishing deletes the wrong files, or none",
    "R1": "A run with no manifest does not start at step 1",
    "W4": "A step is recorded that could never be resumed",
    "Q1": "The wrong task is picked",
    "Q3": "The spelling of a task's frontmatter changes the pick",
    "Q5": "A broken or repeated task file upsets the queue",
    "Q4": "Priorities or dates, as people write them, are ranked wrongly",
    "I1": "Manifests can be committed",
    "I2": "The installer does not set up the ignore file",
    "I3": "The ignore file hides too little or too much",
    "M1": "The validator accepts an invalid manifest, or rejects a valid one",
    "M2": "The validator rejects the contract's own example",
    "M3": "Extra fields are rejected, or needed",
    "Q2": "The queue line is not the contract's",
    "R10": "The resume line is not the contract's",
}

# A `should` case whose failure matters so much that the verdict names it.
HEADLINES = {
    "ac3/whole-run-survives-interruptions": "cannot carry an interrupted task to its end without "
    "redoing proven work",
}
