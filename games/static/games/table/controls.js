// The buttons by the board share one place, so a press that was meant for one can land on the next.

import { ignorePressesBriefly } from "../../barpoint/presses.js";

const shown = () => [...document.getElementById("controls").children].filter((control) => !control.hidden);
let wasBusy = false;

// Buttons that come after a wait, with nothing to press, answer at once: Roll, on every turn.
export function changeControls(change, isBusy) {
  const before = shown();
  const mayBePressed = wasBusy || before.some((control) => !control.disabled);
  change();
  wasBusy = isBusy;
  if (mayBePressed) shown().filter((control) => !before.includes(control)).forEach(ignorePressesBriefly);
}
