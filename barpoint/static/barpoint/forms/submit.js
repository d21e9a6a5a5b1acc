// Every POST form is sent by script, so that a bad network leaves the page, and what was typed, in place.

import { goTo, showPage } from "./answers.js";
import { keep, sendNow, watchOutbox } from "./outbox.js";
import { actionOf, fieldsOf, newKey, pageAccount, post } from "./post.js";
import { guardPressesAcrossPages } from "./replaced.js";
import { button, loginLink, row, showRows } from "./tray.js";

const SLOW_MS = 6000;

// The same content goes again under the same key until it is answered, so the server acts once.
const unansweredKeys = new Map();
// What each busy form is sending. A double tap is ignored, but a change of mind is not.
const sending = new Map();
let latestKey;

export function sendFormsByScript() {
  watchOutbox();
  guardPressesAcrossPages();
  // On a phone, a long form that has come back would look as if nothing had happened.
  requestAnimationFrame(() => document.querySelector("main ul.errorlist")?.scrollIntoView({ block: "center" }));
  // On the window, so that a page's own listeners come first.
  addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || (submitter?.getAttribute("formmethod") ?? form.getAttribute("method"))?.toLowerCase() !== "post") return;
    event.preventDefault();
    submit(form, submitter);
  });
  // A live update undoes the mark, and the Back button can restore a page that was left while busy.
  document.addEventListener("live", () => sending.forEach((content, form) => setBusy(form, content)));
  addEventListener("pageshow", ({ persisted }) => persisted && sending.forEach((content, form) => setFree(form, content)));
}

function setBusy(form, content) {
  sending.set(form, content);
  form.setAttribute("aria-busy", "true");
  markPage();
}

function setFree(form, content) {
  if (sending.get(form) !== content) return;
  sending.delete(form);
  form.removeAttribute("aria-busy");
  markPage();
}

// A live update can take the form away before its answer arrives.
const markPage = () => document.documentElement.toggleAttribute("data-sending", sending.size > 0);

async function submit(form, submitter) {
  const submission = { action: actionOf(form, submitter), fields: fieldsOf(form, submitter), account: pageAccount() };
  const content = JSON.stringify(submission, (name, value) => (value instanceof File ? [value.name, value.size] : value));
  if (sending.get(form) === content) return;
  setBusy(form, content);
  const free = () => setFree(form, content);
  const isLeaving = "keep" in form.dataset
    ? await sendNow(keep(submission, form, submitter), { inPlace: Boolean(form.closest("[data-live]")) })
    : await send(submission, content, { free, again: () => submit(form, submitter) });
  // A redirect to a download leaves the page where it is.
  if (isLeaving) setTimeout(free, SLOW_MS);
  else free();
}

// Returns whether the page is being left.
async function send(submission, content, { free, again }) {
  function tell(heading, line, ...controls) {
    controls.push(button("Try again", again), button("Close", () => showRows("form", [])));
    showRows("form", [row({ heading, lines: [line], controls, isError: true })]);
  }

  showRows("form", []);
  if (!unansweredKeys.has(content)) unansweredKeys.set(content, newKey());
  const key = (latestKey = unansweredKeys.get(content));
  // A slow answer is still waited for: a large roster takes its time.
  const slow = setTimeout(() => {
    free();
    tell("Not sent yet: the server has not answered.", "Wait, or try again. It will not be done twice.");
  }, SLOW_MS);
  const answer = await post({ ...submission, key });
  clearTimeout(slow);
  if (unansweredKeys.get(content) !== key) return false; // Another try was answered first.

  if (answer.outcome === "unsent") {
    tell("This was not sent.", `${answer.reason || "The server could not be reached."} What you typed is still here, and trying again is safe.`);
    return false;
  }
  if (answer.outcome === "logged-out") {
    const line = `You are no longer logged in as ${submission.account.name}. Log in on a new tab, then try again here.`;
    tell("This was not sent.", line, loginLink("_blank"));
    return false;
  }
  unansweredKeys.delete(content);
  if (key !== latestKey) return false; // As in any browser, the later form's answer is the one that is shown.
  showRows("form", []);
  if (answer.outcome === "page") showPage(answer.page, submission.action);
  else goTo(answer.location);
  return true;
}
