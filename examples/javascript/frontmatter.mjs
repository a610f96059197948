// The YAML between the two `---` lines that open a Markdown file.
import { isUtf8 } from "node:buffer";
import { parse, parseDocument } from "yaml";

const FRONTMATTER = /^(\uFEFF?---[ \t]*\r?\n)(.*?\n)---[ \t]*(?:\r?\n|$)/s;

// Every scalar but null stays text, so that 2.10 is not 2.1 (R3) and 010 is not 8 (Q4).
const AS_TEXT = { schema: "failsafe", customTags: ["null"], merge: true, logLevel: "error" };

/** The fields; none if the file is missing, is not UTF-8 or is not YAML (Q5). */
export function fieldsOf(bytes) {
  if (!bytes || !isUtf8(bytes)) return {};
  const [, , yaml = ""] = FRONTMATTER.exec(bytes.toString()) ?? [];
  try {
    return parse(yaml, AS_TEXT) ?? {};
  } catch {
    return {};
  }
}

/** The file's text with another status, and its quotes, comments and line ends as they were. */
export function withStatus(bytes, status) {
  const text = bytes.toString();
  const [, opening, yaml = ""] = FRONTMATTER.exec(text) ?? [];
  const node = parseDocument(yaml, AS_TEXT).get("status", true);
  if (!node?.value) return text;
  const valueStart = opening.length + node.range[0];
  return text.slice(0, valueStart) + text.slice(valueStart).replace(node.value, status);
}
