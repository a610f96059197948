// The workflow: what the contract fixes, and what the repo's document says.
import { readBytes } from "./files.mjs";
import { fieldsOf } from "./frontmatter.mjs";

export const LAST_STEP = 31;

const GATES = [
  { name: "review_approval", steps: [19, 20], provenBy: ["ready_to_test", "testing", "done"] },
  { name: "final_acceptance", steps: [30, 31], provenBy: ["done"] },
];

export const GATE_NAMES = GATES.map((gate) => gate.name);

export const gateAt = (index) => GATES.find((gate) => gate.steps.includes(index));

/** The version, or null if the document names none, and the chain's entries by step. */
export function readWorkflow({ root, workflow_doc }) {
  const { workflow_version, skill_chain } = fieldsOf(readBytes(root, workflow_doc));
  const links = Array.isArray(skill_chain) ? skill_chain : [];
  return {
    version: workflow_version || null,
    chain: new Map(links.map((link) => [Number(link?.step), link])),
  };
}
