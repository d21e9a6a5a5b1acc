// Folding away the early rounds of a long bracket.

const selects = () => document.querySelectorAll("[data-fold]");
const roundsOf = (select) => [...select.closest(".tree").querySelectorAll(".round")];

export function applyFolds() {
  for (const select of selects()) {
    roundsOf(select).forEach((round, index) => (round.hidden = index < Number(select.value)));
  }
}

// Start at the first round that is either short or still being played.
export function foldFinishedRounds() {
  for (const select of selects()) {
    select.value = roundsOf(select).findIndex((round) =>
      round.querySelectorAll("li").length <= 8 || round.querySelector(".ready, .playing, .waiting"));
  }
  applyFolds();
}

export function unfold() {
  for (const select of selects()) select.value = 0;
  applyFolds();
}
