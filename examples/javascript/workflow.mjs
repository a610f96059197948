// The workflow: what the contract fixes, and what the repo's document says.
import { readBytes } from "./files.mjs";
import { fieldsOf } from "./frontmatter.mjs";

/** The schema's bound, and the length of a workflow that lists no chain. */
export const MOST_STEPS = 31;

const PROVEN_BY = {
  review_approval: ["ready_to_test", "testing", "done"],
  final_acceptance: ["done"],
};
const DEFAULT_GATES = new Map([
  [19, "review_approval"],
  [20, "review_approval"],
  [30, "final_acceptance"],
  [31, "final_acceptance"],
]);

export const GATE_NAMES = Object.keys(PROVEN_BY);

/** Whether a task's status shows that a human approved at this gate. */
export const proves = (status, gate) => PROVEN_BY[gate].includes(status);

/**
 * The chain's entries and gates by step, its last step, and the version.
 * The version is null if the document names none, or if its chain cannot be run.
 */
export function readWorkflow({ root, workflow_doc }) {
  const { workflow_version, skill_chain } = fieldsOf(readBytes(root, workflow_doc));
  const listed = Array.isArray(skill_chain);
  const links = listed ? skill_chain.filter((link) => Number(link?.step) !== 0) : [];
  const chain = new Map(links.map((link) => [Number(link?.step), link]));
  const last = listed ? links.length : MOST_STEPS;
  const named = [...chain].filter(([, link]) => link?.gate).map(([step, { gate }]) => [step, gate]);
  const gates = named.length === 0 && last === MOST_STEPS ? DEFAULT_GATES : new Map(named);
  const runnable = !listed || isSound(chain, gates, last);
  return { version: (runnable && workflow_version) || null, chain, gates, last };
}

/** Steps 1 to `last`, known gates in one piece each, the final one last, and no optional review. */
function isSound(chain, gates, last) {
  const steps = Array.from({ length: last }, (_, at) => at + 1);
  const opensGate = (step) => gates.has(step) && gates.get(step) !== gates.get(step - 1);
  const names = steps.filter(opensGate).map((step) => gates.get(step));
  return (
    last <= MOST_STEPS &&
    steps.every((step) => chain.has(step)) &&
    names.every((name, at) => GATE_NAMES.includes(name) && names.indexOf(name) === at) &&
    gates.get(last) === "final_acceptance" &&
    !steps.some((step) => gates.get(step) === "review_approval" && chain.get(step).condition)
  );
}
