// What makes a manifest valid (M1). Fields that are not listed here are never looked at (M3).
import { isTimestamp } from "./time.mjs";
import { GATE_NAMES, MOST_STEPS } from "./workflow.mjs";

export const MANIFEST_VERSION = "ship-manifest@1";

const type = (name, accepts) => ({ name, accepts });
const orNull = ({ name, accepts }) => type(`${name} or null`, (v) => v === null || accepts(v));
const oneOf = (...values) => type(values.join(" or "), (v) => values.includes(v));

const text = type("text", (v) => typeof v === "string");
const list = type("a list", Array.isArray);
const object = type("an object", (v) => typeof v === "object" && v !== null && !Array.isArray(v));
const digest = type("a SHA-256 digest", (v) => text.accepts(v) && /^[0-9a-f]{64}$/.test(v));
const timestamp = type("a timestamp", isTimestamp);
const count = type("an integer, 0 or more", (v) => Number.isInteger(v) && v >= 0);
const stepNumber = type(
  `an integer, 1 to ${MOST_STEPS}`,
  (v) => Number.isInteger(v) && v >= 1 && v <= MOST_STEPS,
);

const MANIFEST = {
  manifest_version: oneOf(MANIFEST_VERSION),
  task_id: text,
  task_sha256: digest,
  workflow_version: text,
  started_at: timestamp,
  updated_at: timestamp,
  current_step: stepNumber,
  routed_back_count: count,
  steps: list,
  hitl: object,
};
const STEP = {
  index: stepNumber,
  skill: text,
  status: oneOf("pending", "done", "failed", "skipped-conditional"),
  artefact_path: orNull(text),
  artefact_sha256: orNull(digest),
  verdict: orNull(text),
  completed_at: orNull(timestamp),
};
const HITL = { gate: orNull(oneOf(...GATE_NAMES)), requested_at: orNull(timestamp) };

function typeErrors(value, fields, where) {
  if (!object.accepts(value)) return [`${where} must be an object`];
  return Object.entries(fields)
    .filter(([field, { accepts }]) => !accepts(value[field]))
    .map(([field, { name }]) => `${where}.${field} must be ${name}`);
}

/** M5 lets `validate` pass these. Failing them here means that a resume needs no second check. */
function* contradictions(steps) {
  const seen = new Set();
  for (const [position, step] of steps.entries()) {
    const where = `manifest.steps[${position}]`;
    if (seen.has(step.index)) yield `${where}.index ${step.index} is listed twice`;
    seen.add(step.index);
    if ((step.artefact_path === null) !== (step.artefact_sha256 === null)) {
      yield `${where} has only one of artefact_path and artefact_sha256`;
    }
  }
}

export function errorsIn(manifest) {
  const outer = typeErrors(manifest, MANIFEST, "manifest");
  if (outer.length > 0) return outer;
  const inner = [
    ...manifest.steps.flatMap((step, at) => typeErrors(step, STEP, `manifest.steps[${at}]`)),
    ...typeErrors(manifest.hitl, HITL, "manifest.hitl"),
  ];
  return inner.length > 0 ? inner : [...contradictions(manifest.steps)];
}

export function validate({ manifest }) {
  const errors = errorsIn(manifest);
  return { valid: errors.length === 0, errors };
}
