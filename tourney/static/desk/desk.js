// The desk: narrowing it to one player or table, ringing for a new call, and keeping the director's place.

import { play } from "../barpoint/sound.js";
import { plain } from "../pages/names.js";

const filter = document.getElementById("filter");
const callIds = () => [...document.querySelectorAll("#calls li")].map((call) => call.id);
const heard = new Set(callIds());

function narrow() {
  const wanted = plain(filter.value);
  for (const item of document.querySelectorAll("[data-searched]")) {
    item.hidden = item.dataset.table !== wanted && !plain(item.dataset.searched).includes(wanted);
  }
}

filter.addEventListener("input", () => {
  narrow();
  document.getElementById("entrants")?.setAttribute("open", "");
});
document.addEventListener("live", () => {
  narrow();
  for (const id of callIds()) {
    if (!heard.has(id)) play("call");
    heard.add(id);
  }
});

// A result is saved without loading the page, and the next one is at another table.
document.addEventListener("saved", () => {
  filter.value = "";
  narrow();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches(".jumps a")) document.querySelector(`details${target.hash}`)?.setAttribute("open", "");
});

// Forty check-ins or twenty results should not mean scrolling down that many times.
// The place is given up once there is something else to do next, which is shown at the top.
const nextStep = () => location.pathname + document.querySelector(".next-step").id.replace("attend", "wait");
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || filter.value || !event.target.closest("#entrants, #tables, #proposal")) return;
  if ("keep" in event.target.dataset) return;
  sessionStorage.setItem("desk-place", JSON.stringify({ step: nextStep(), top: scrollY }));
});
const place = JSON.parse(sessionStorage.getItem("desk-place"));
sessionStorage.removeItem("desk-place");
if (place?.step === nextStep()) scrollTo(0, place.top);

// A receipt floats over the tables, so it gives way to the next thing that the director does.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("main > .notice a")) document.querySelectorAll("main > .notice").forEach((notice) => notice.remove());
});

// Start takes the typed names with it. A username is in a form of its own, so Start waits for it.
document.addEventListener("click", (event) => {
  const username = document.querySelector("#adding [name=username]");
  if (!event.target.closest("#start") || !username?.value) return;
  event.preventDefault();
  username.setCustomValidity("Add this account, or clear the box, before you start.");
  username.reportValidity();
  username.setCustomValidity("");
});
