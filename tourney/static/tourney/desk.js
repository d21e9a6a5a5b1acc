// The desk: narrowing it to one player, ringing for a new call, and keeping the director's place.

import { play } from "../barpoint/sound.js";
import { plain } from "./names.js";

const filter = document.getElementById("filter");
const callIds = () => [...document.querySelectorAll("#calls li")].map((call) => call.id);
const heard = new Set(callIds());

function narrow() {
  const wanted = plain(filter.value);
  for (const item of document.querySelectorAll("[data-searched]")) {
    item.hidden = !plain(item.dataset.searched).includes(wanted);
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

// Checking in forty players should not mean scrolling down forty times.
document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented && event.target.closest("#entrants")) sessionStorage.setItem("desk-place", scrollY);
});
if (sessionStorage.getItem("desk-place") && !document.querySelector("main > .notice.error")) {
  scrollTo(0, Number(sessionStorage.getItem("desk-place")));
}
sessionStorage.removeItem("desk-place");
