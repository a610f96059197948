// Finding the tasks of a repo.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readBytes } from "./files.mjs";
import { fieldsOf } from "./frontmatter.mjs";

const FOLDER_WITHOUT_TASKS = /^[._]|^\d{4}-\d\d-\d\d-\d{3}$/;

function* candidateFiles(folder) {
  const entries = readdirSync(folder, { withFileTypes: true });
  const isOneTask = entries.some((entry) => entry.name === "spec.md");
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      if (!FOLDER_WITHOUT_TASKS.test(entry.name)) yield* candidateFiles(path);
    } else if (isOneTask ? entry.name === "spec.md" : entry.name.endsWith(".md")) {
      yield path; // The files beside a spec.md are its artefacts, whatever their frontmatter says.
    }
  }
}

/** An unreadable file is left out: nothing says that it is done, so its dependents wait (Q5). */
export function readBacklog(root) {
  const folder = join(root, "docs/tasks");
  if (!existsSync(folder)) return [];
  return [...candidateFiles(folder)]
    .map((path) => fieldsOf(readBytes(path)))
    .filter(({ id, status }) => typeof id === "string" && status)
    .map(({ id, status, priority, created, created_at, depends_on }) => ({
      id,
      status,
      priority: priority || "none",
      created: created || created_at || "none",
      dependencies: [depends_on || []].flat(),
    }));
}
