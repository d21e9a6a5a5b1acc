// Finds the buttons that have just taken another's place on the screen, so that they ignore presses meant for it.

import { ignorePressesBriefly } from "../presses.js";

const CONTROLS = "button, a.button";
const DOUBLE_TAP_MS = 600;

// Where it leads and what it sends. Its label may hold a countdown, so that is no guide.
function meaningOf(control) {
  const hidden = control.form ? [...control.form.querySelectorAll("input[type=hidden]")] : [];
  const address = control.getAttribute("href") ?? control.getAttribute("formaction") ?? control.form?.getAttribute("action");
  return [address, ...[control, ...hidden].flatMap(({ name, value = "" }) => value.split(" ").map((word) => `${name}=${word}`))];
}

const overlap = (one, other) => one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

function onScreen(root) {
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  return [...root.querySelectorAll(CONTROLS)]
    .map((control) => ({ control, box: control.getBoundingClientRect() }))
    .filter(({ box }) => overlap(box, screen))
    .map((found) => ({ ...found, meaning: meaningOf(found.control) }));
}

// A button that now does only part of what it did, as STOP does once a table has ended, is still the same one.
export function guardingPresses(root, change) {
  const before = onScreen(root);
  change();
  for (const { control, box, meaning } of onScreen(root)) {
    const wereHere = before.filter((old) => overlap(old.box, box));
    if (wereHere.length && !wereHere.some((old) => meaning.every((word) => old.meaning.includes(word)))) ignorePressesBriefly(control);
  }
}

// On a quick network, the page that answers a button arrives between the two halves of a double tap.
export function guardPressesAcrossPages() {
  const last = JSON.parse(sessionStorage.getItem("pressed"));
  sessionStorage.removeItem("pressed");
  if (last && Date.now() - last.at < DOUBLE_TAP_MS) {
    requestAnimationFrame(() => {
      const control = document.elementFromPoint(last.x, last.y)?.closest(CONTROLS);
      if (control) ignorePressesBriefly(control);
    });
  }
  addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    if (target.closest("button")?.form) sessionStorage.setItem("pressed", JSON.stringify({ x, y, at: Date.now() }));
  });
}
