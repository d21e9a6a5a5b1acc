// Nobody touches a projector, so a long page turns itself, a screen at a time.

import { foldFinishedRounds } from "./folds.js";

const SECONDS_A_SCREEN = 12;
const ROUNDS_THAT_FIT = 5;

// Names must be readable across the room, so only the latest rounds with players in them are shown.
function showLatestRounds() {
  foldFinishedRounds();
  for (const bracket of document.querySelectorAll(".bracket")) {
    const shown = [...bracket.querySelectorAll(".round:not([hidden]):has([data-entrant])")].slice(-ROUNDS_THAT_FIT);
    for (const round of bracket.children) round.hidden = !shown.includes(round);
    bracket.closest(".tree").hidden = !shown.length;
  }
}

showLatestRounds();
document.addEventListener("live", showLatestRounds);

setInterval(() => {
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 4;
  scrollTo({ top: atEnd ? 0 : scrollY + 0.85 * innerHeight, behavior: "smooth" });
}, SECONDS_A_SCREEN * 1000);
