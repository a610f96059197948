// The task file of a run, and whether it is still the one that was pinned.
import { digest, readBytes } from "./files.mjs";
import { fieldsOf, withStatus } from "./frontmatter.mjs";
import { Refusal } from "./refusal.mjs";

const STATUSES = [
  "draft", "ready_to_implement", "implementing", "ready_to_review", "reviewing", "ready_to_test",
  "testing", "done", "on_hold", "closed", "cannot_reproduce", "duplicate",
];

export function readTask({ root, task_file }) {
  const bytes = readBytes(root, task_file);
  if (!bytes) throw new Refusal(`the task file ${task_file} is missing`);
  return { bytes, sha256: digest(bytes), status: fieldsOf(bytes).status };
}

/** The workflow rewrites the status at every phase, so that alone is no change (R5). */
export const matchesPin = (task, pin) =>
  task.sha256 === pin || STATUSES.some((status) => digest(withStatus(task.bytes, status)) === pin);
