// On a phone a bracket shows one round at a time, or the path of the player who is followed.
// A live update undoes every mark made here, so they are made again after each.

const PATH = "path";
const chosen = new Map();
const wasInPlay = new WeakMap();

const isInPlay = (tree) => tree.querySelector(".pairing:is(.ready, .playing)") !== null;

function roundInHand(rounds) {
  const first = (selector) => rounds.findIndex((round) => round.querySelector(selector));
  const found = [".ready, .playing", ".waiting [data-entrant]", ".waiting[href]"].map(first).find((index) => index >= 0);
  return String(found ?? rounds.length - 1);
}

function show(tree) {
  const rounds = [...tree.querySelectorAll(".round")];
  const followed = tree.querySelector(".followed .name");
  const wanted = chosen.get(tree.id) ?? PATH;
  const shown = wanted === PATH && !followed ? roundInHand(rounds) : wanted;
  tree.dataset.shows = shown === PATH ? PATH : "round";
  rounds.forEach((round, index) => round.classList.toggle("picked", String(index) === shown));
  for (const button of tree.querySelectorAll("[data-round]")) {
    button.setAttribute("aria-pressed", button.dataset.round === shown);
  }
  const pathButton = tree.querySelector(`[data-round="${PATH}"]`);
  pathButton.hidden = !followed;
  pathButton.textContent = followed ? `Path of ${followed.textContent}` : "";
  // A part that was folded away opens by itself when play reaches it.
  if (isInPlay(tree) && wasInPlay.get(tree) === false) tree.open = true;
  wasInPlay.set(tree, isInPlay(tree));
}

export function showRounds() {
  document.querySelectorAll(".tree").forEach(show);
}

export function showPaths() {
  chosen.clear();
  for (const tree of document.querySelectorAll(".tree:has(.followed)")) tree.open = true;
  showRounds();
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".round-picker button")) return;
  chosen.set(target.closest(".tree").id, target.dataset.round);
  showRounds();
});
document.addEventListener("live", showRounds);
showRounds();
