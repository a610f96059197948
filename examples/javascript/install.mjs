// Keeping manifests, and their temporary files, out of git (I1 to I3).
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readBytes } from "./files.mjs";
import { MANIFEST_FOLDER } from "./store.mjs";

const PATTERNS = ["*.ship.json", "*.ship.json.tmp.*"];

export function install({ root }) {
  const path = join(root, MANIFEST_FOLDER, ".gitignore");
  const lines = (readBytes(path)?.toString() ?? "").split(/\r?\n/);
  // Git obeys the last line that matches, so a pattern above a `!` line may have been undone.
  const inForce = lines.slice(lines.findLastIndex((line) => line.startsWith("!")) + 1);
  const missing = PATTERNS.filter((pattern) => !inForce.includes(pattern));
  if (missing.length === 0) return;
  const finalNewline = lines.at(-1) === "" ? "" : "\n";
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${finalNewline}${missing.join("\n")}\n`);
}
