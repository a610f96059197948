// The ops that move a run along: start, record and finish.
import { digestOfFile } from "./files.mjs";
import { Refusal } from "./refusal.mjs";
import { load, remove, save, saveChanged } from "./store.mjs";
import { readTask } from "./task.mjs";
import { now } from "./time.mjs";
import { MANIFEST_VERSION } from "./validate.mjs";
import { readWorkflow } from "./workflow.mjs";

const NO_QUESTION = { gate: null, requested_at: null };

/** The entry, to be done again. It keeps its other fields, which may be another tool's. */
export const reopened = (step) => ({ ...step, status: "pending", completed_at: null });

function newManifest(request) {
  const { version } = readWorkflow(request);
  if (version === null) throw new Refusal(`${request.workflow_doc} cannot be run`);
  return {
    manifest_version: MANIFEST_VERSION,
    task_id: request.task_id,
    task_sha256: readTask(request).sha256,
    workflow_version: version,
    started_at: now(),
    updated_at: now(),
    current_step: 1,
    routed_back_count: 0,
    steps: [],
    hitl: NO_QUESTION,
  };
}

export function start(request) {
  save({ ...request, manifest: newManifest(request) });
}

function newEntry({ root, index, skill, status, artefact_path = null, verdict = null }) {
  const artefact_sha256 = artefact_path === null ? null : digestOfFile(root, artefact_path);
  if (artefact_path !== null && artefact_sha256 === null) {
    throw new Refusal(`the artefact ${artefact_path} is not a file`); // W4
  }
  const completed_at = status === "pending" ? null : now();
  return { index, skill, status, artefact_path, artefact_sha256, verdict, completed_at };
}

export function record(request) {
  const { index } = request;
  const manifest = load(request);
  if (!manifest) throw new Refusal(`${request.task_id} has not been started`);
  const { version, last } = readWorkflow(request);
  if (manifest.workflow_version !== version) {
    throw new Refusal(`the run began under workflow ${manifest.workflow_version}`); // W4
  }
  const steps = [
    ...manifest.steps.filter((step) => step.index < index),
    { ...manifest.steps.find((step) => step.index === index), ...newEntry(request) },
    // Later steps were built on what this one produced before (R8).
    ...manifest.steps.filter((step) => step.index > index).map(reopened),
  ];
  const next = ["pending", "failed"].includes(request.status) ? index : index + 1;
  saveChanged(request, manifest, { steps, current_step: Math.min(next, last) });
}

export function finish(request) {
  if (request.outcome === "done") return remove(request);
  const manifest = load(request) ?? newManifest(request);
  saveChanged(request, manifest, {
    // The rejected work still hashes as intact, so only its status can send the run back (T2).
    steps: manifest.steps.map((step) => ({ ...step, status: "failed" })),
    current_step: 1,
    routed_back_count: manifest.routed_back_count + 1,
    hitl: { ...manifest.hitl, ...NO_QUESTION },
  });
}
