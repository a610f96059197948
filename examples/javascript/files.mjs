// Reading files that may be missing, and proving what they hold.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const NOT_A_FILE = ["ENOENT", "ENOTDIR", "EISDIR", "ELOOP"];

/** The file's raw bytes, or null if the path leads to no file. */
export function readBytes(...path) {
  try {
    return readFileSync(resolve(...path));
  } catch (error) {
    if (NOT_A_FILE.includes(error.code)) return null;
    throw error;
  }
}

export const digest = (content) => createHash("sha256").update(content).digest("hex");

export function digestOfFile(...path) {
  const bytes = readBytes(...path);
  return bytes && digest(bytes);
}
