// The protocol: one JSON request a line in, one JSON reply a line out.
import { createInterface } from "node:readline";
import { install } from "./install.mjs";
import { finish, record, start } from "./progress.mjs";
import { select } from "./queue.mjs";
import { Refusal } from "./refusal.mjs";
import { resume } from "./resume.mjs";
import { save } from "./store.mjs";
import { validate } from "./validate.mjs";

const ops = { validate, save, start, record, resume, select, finish, install };

function answer(request) {
  if (request.op === "hello") return { protocol: 1, name: "javascript", ops: Object.keys(ops) };
  if (!Object.hasOwn(ops, request.op)) return { unsupported: `no op is named ${request.op}` };
  return ops[request.op](request) ?? {};
}

function answerOrDecline(line) {
  try {
    return answer(JSON.parse(line));
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.message };
    console.error(error); // The kit shows standard error when a case fails.
    return { crashed: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answerOrDecline(line)));
}
