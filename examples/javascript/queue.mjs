// Which task is next (Q1 to Q5).
import { readBacklog } from "./backlog.mjs";
import { instantOf } from "./time.mjs";

const PRIORITIES = [/^(must|p0)$/i, /^(should|p1)$/i, /^(could|p2)$/i, /^(wont|p3)$/i];
const LAST = Number.MAX_SAFE_INTEGER;

function rank({ priority }) {
  const position = PRIORITIES.findIndex((spellings) => spellings.test(priority));
  return position === -1 ? LAST : position;
}

const creationTime = ({ created }) => instantOf(created) ?? LAST;

// UTF-8 bytes sort by code point; JavaScript's own `<` compares UTF-16 units, which do not.
const byCodePoint = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

const byQueueOrder = (a, b) =>
  rank(a) - rank(b) || creationTime(a) - creationTime(b) || byCodePoint(a.id, b.id);

/** An id that is used twice is done only if every copy is. */
function doneIds(tasks) {
  const done = new Set(tasks.map((task) => task.id));
  for (const task of tasks) if (task.status !== "done") done.delete(task.id);
  return done;
}

export function select({ root }) {
  const tasks = readBacklog(root);
  const done = doneIds(tasks);
  const eligible = tasks
    .filter((task) => task.status === "ready_to_implement")
    .filter((task) => task.dependencies.every((id) => done.has(id)))
    .sort(byQueueOrder);
  if (eligible.length === 0) return { task_id: null, line: "queue: no eligible task" };
  const { id, priority, created } = eligible[0];
  const others = new Set(eligible.map((task) => task.id)).size - 1;
  const pick = `${id} (priority=${priority}, created=${created})`;
  return { task_id: id, line: `queue: picked ${pick} over ${others} other eligible tasks` };
}
