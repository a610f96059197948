// Manifests on disk.
import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readBytes } from "./files.mjs";
import { Refusal } from "./refusal.mjs";
import { now } from "./time.mjs";
import { errorsIn } from "./validate.mjs";

export const MANIFEST_FOLDER = "docs/tasks/.workflow";

function manifestPath({ root, task_id }) {
  if (/[/\\]/.test(task_id)) throw new Refusal(`the task id ${task_id} cannot name a file`);
  return join(root, MANIFEST_FOLDER, `${task_id}.ship.json`);
}

/** The task's manifest, or null if it has none. One that cannot be trusted is refused (R2, M5). */
export function load(request) {
  const path = manifestPath(request);
  const bytes = readBytes(path);
  if (!bytes) return null;
  let manifest;
  try {
    manifest = JSON.parse(bytes.toString());
  } catch (error) {
    throw new Refusal(`${path} is not JSON: ${error.message}`);
  }
  const errors = errorsIn(manifest);
  if (errors.length > 0) throw new Refusal(`${path} is damaged: ${errors.join("; ")}`);
  if (manifest.task_id !== request.task_id) throw new Refusal(`${path} has another task_id`);
  return manifest;
}

/** One rename puts the file in place, so a reader finds the whole old one or the whole new (W2). */
export function save({ root, task_id, manifest }) {
  const path = manifestPath({ root, task_id });
  const temporary = `${path}.tmp.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function saveChanged(request, manifest, changes) {
  save({ ...request, manifest: { ...manifest, ...changes, updated_at: now() } });
}

export function remove(request) {
  rmSync(manifestPath(request), { force: true });
}
