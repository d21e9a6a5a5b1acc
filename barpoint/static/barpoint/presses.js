// A button that replaces another ignores presses for a moment: they were meant for the one before.

const MOMENT_MS = 600;
const timers = new WeakMap();

// Not `disabled`, which would take the focus away and make the button flicker.
export function ignorePressesBriefly(control) {
  clearTimeout(timers.get(control));
  control.setAttribute("aria-disabled", "true");
  timers.set(control, setTimeout(() => {
    timers.delete(control);
    control.removeAttribute("aria-disabled");
  }, MOMENT_MS));
}

// Enter and Space arrive as clicks too.
addEventListener("click", (event) => {
  if (!event.composedPath().some((node) => timers.has(node))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);
