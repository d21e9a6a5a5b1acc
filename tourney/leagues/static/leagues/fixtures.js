// The page of fixtures: times are typed in the player's own zone, and a table that opens is entered.

import { goTo } from "../barpoint/forms/answers.js";
import { problemIn } from "../barpoint/problems.js";
import { actionOf, fieldsOf, newKey, pageAccount, post } from "../barpoint/forms/post.js";

const PATIENCE_MS = 8000;

for (const label of document.querySelectorAll("[data-zone]")) {
  label.textContent = `Times are in your own zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ")}.`;
}

// The browser knows each date's own offset, which a change of clocks can make differ from today's.
document.addEventListener("formdata", ({ formData }) => {
  const typed = formData.getAll("times").filter(Boolean).map((text) => new Date(text));
  if (!typed.length || typed.some((moment) => Number.isNaN(moment.getTime()))) return;
  formData.delete("times");
  for (const moment of typed) formData.append("times", moment.toISOString());
}, true);

// A proposal is sent in place, so that a refusal is shown in its own form, with all that was typed.
const problems = new Map();
const unansweredKeys = new Map();

function showProblems() {
  for (const form of document.querySelectorAll("form[data-proposal]")) {
    const problem = problems.get(form.id) ?? "";
    Object.assign(form.querySelector("[role=alert]"), { textContent: problem, hidden: !problem });
  }
}
document.addEventListener("live", showProblems);

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || !("proposal" in form.dataset)) return;
  event.preventDefault();
  const fields = fieldsOf(form);
  const content = JSON.stringify(fields);
  if (!unansweredKeys.has(content)) unansweredKeys.set(content, newKey());
  const submission = { key: unansweredKeys.get(content), action: actionOf(form), fields, account: pageAccount() };
  const answer = await post(submission, { inPlace: true, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (answer.outcome !== "unsent") unansweredKeys.delete(content);
  const problem = problemIn(answer);
  if (!problem) return goTo(answer.location);
  problems.set(form.id, problem);
  showProblems();
  form.querySelector("[role=alert]").scrollIntoView({ block: "nearest" });
});

const waitingFor = () => [...document.querySelectorAll("[data-waiting]")].map((fixture) => fixture.id);
let waiting = waitingFor();
document.addEventListener("live", () => {
  const table = waiting.map((id) => document.querySelector(`#${id} [data-table-link]`)).find(Boolean);
  if (table) location.assign(table.href);
  waiting = waitingFor();
});
