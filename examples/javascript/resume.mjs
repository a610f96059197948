// Where a run goes on. The checks follow the order of the rulings, as the first that fits decides.
import { digestOfFile } from "./files.mjs";
import { reopened, start } from "./progress.mjs";
import { load, saveChanged } from "./store.mjs";
import { matchesPin, readTask } from "./task.mjs";
import { proves, readWorkflow } from "./workflow.mjs";

/** Every run at a gate's step asks, whatever `hitl` holds (G1). */
function runAt(workflow, step, details) {
  return { action: "run", step, gate: workflow.gates.get(step), ...details };
}

export function resume(request) {
  const workflow = readWorkflow(request);
  const manifest = load(request);
  if (!manifest) {
    if (workflow.version !== null) start(request); // Optional; it lets step 1 be recorded at once.
    return runAt(workflow, 1); // R1
  }
  if (manifest.workflow_version !== workflow.version) {
    const versions = `${manifest.workflow_version}, now ${workflow.version ?? "unknown"}`;
    const line = `resume ${request.task_id}: the workflow's version was ${versions}`;
    return { action: "needs_human", line }; // R3, R9
  }
  const task = readTask(request);
  if (!matchesPin(task, manifest.task_sha256)) {
    // R4. Under the new pin the old steps would pass as proven, so they go in the same write.
    const steps = manifest.steps.map(reopened);
    saveChanged(request, manifest, { task_sha256: task.sha256, steps, current_step: 1 });
    return runAt(workflow, 1, { stale_from: 1 });
  }
  return firstUnprovenStep(request.root, manifest, workflow, task);
}

/** R7. It writes nothing: `record` reopens the steps after a stale one when that is redone. */
function firstUnprovenStep(root, manifest, workflow, task) {
  let artefacts = 0;
  for (let index = 1; index <= workflow.last; index++) {
    const step = manifest.steps.find((entry) => entry.index === index);
    if (!isResolved(step, workflow)) {
      return runAt(workflow, index, { line: intactLine(manifest, workflow, index, artefacts) });
    }
    if (step.artefact_path !== null) {
      const intact = digestOfFile(root, step.artefact_path) === step.artefact_sha256; // R6
      if (!intact) return runAt(workflow, index, { stale_from: index });
      artefacts++;
    }
    if (endsUnprovenGate(index, workflow, task)) return runAt(workflow, index);
  }
  return runAt(workflow, workflow.last); // G3 allows this question in place of `complete`.
}

function isResolved(step, workflow) {
  if (step?.status !== "skipped-conditional") return step?.status === "done";
  return Boolean(workflow.gates.has(step.index) || workflow.chain.get(step.index)?.condition); // R9
}

/** Anyone can edit a manifest, so only the task's status proves an approval (G2). */
function endsUnprovenGate(index, { gates }, task) {
  const gate = gates.get(index);
  return gate && gate !== gates.get(index + 1) && !proves(task.status, gate);
}

function intactLine(manifest, workflow, index, artefacts) {
  const skill = workflow.chain.get(index)?.skill ?? "unknown";
  return (
    `resume ${manifest.task_id}: steps 1-${index - 1} verified ` +
    `(${artefacts} artefacts, hashes OK), continuing at step ${index}/${workflow.last} ` +
    `(${skill}). routed_back_count=${manifest.routed_back_count}`
  );
}
