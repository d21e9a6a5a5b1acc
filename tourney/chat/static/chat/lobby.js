// The lobby: sending a line without leaving the page, and keeping the latest in view.

import { refreshLiveParts } from "../barpoint/forms/answers.js";
import { actionOf, fieldsOf, newKey, pageAccount, post } from "../barpoint/forms/post.js";
import { problemIn } from "../barpoint/problems.js";

const NEAR_THE_END = 60;
const PATIENCE_MS = 8000;
const stream = document.getElementById("stream");
const problem = document.getElementById("problem");
const form = document.getElementById("say");

let follows = true;
const showLatest = () => follows && stream.scrollTo(0, stream.scrollHeight);
stream.addEventListener("scroll", () => (follows = stream.scrollHeight - stream.scrollTop - stream.clientHeight < NEAR_THE_END));
document.addEventListener("live", showLatest);
showLatest();

// A line that is sent again, because no answer came, keeps its key, so the server says it once.
let unanswered;
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const input = form.elements.text;
  const text = input.value;
  if (unanswered?.text !== text) unanswered = { text, key: newKey() };
  const submission = { key: unanswered.key, action: actionOf(form), fields: fieldsOf(form), account: pageAccount() };
  const answer = await post(submission, { inPlace: true, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (answer.outcome !== "unsent") unanswered = undefined;
  problem.textContent = problemIn(answer);
  problem.hidden = !problem.textContent;
  if (!problem.hidden) return;
  if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
  follows = true;
  if (stream.querySelector("[data-live].offline")) refreshLiveParts();
});
addEventListener("online", () => unanswered && unanswered.text === form.elements.text.value && form.requestSubmit());
