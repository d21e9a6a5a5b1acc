// Nobody touches a projector, so a long page turns itself, a screen at a time.

const SECONDS_A_SCREEN = 12;
const SMALLEST = 0.5;
const MARGIN = 16;
// No turn moves less than this part of the screen. A bracket is fitted into the rest, so it is still seen whole.
const SHORTEST_TURN = 0.15;
const PIECES = "#at-tables > li, .tree, .stage-heading, .standings-card, .standings tbody tr, .more";

function shrinkUntil(element, fits) {
  let scale = 1;
  do {
    element.style.setProperty("--fit", scale);
    scale -= 0.05;
  } while (!fits() && scale >= SMALLEST);
}

// Long names make the type smaller: the title's until its words are whole, and a bracket's until it is seen whole.
function fit() {
  const title = document.querySelector("aside h1");
  title.style.overflowWrap = "normal";
  shrinkUntil(title, () => title.scrollWidth <= title.clientWidth && title.offsetHeight <= innerHeight / 3);
  title.style.overflowWrap = "";
  for (const tree of document.querySelectorAll(".tree")) {
    shrinkUntil(tree, () => tree.offsetHeight <= innerHeight * (1 - SHORTEST_TURN));
  }
}

// The next screen begins with the first thing that this one cuts off. A row comes under its table's headings.
function nextScreen() {
  if (document.querySelector("main > [data-live]").getBoundingClientRect().bottom <= innerHeight + 1) return 0;
  for (const piece of document.querySelectorAll(PIECES)) {
    const { top, bottom } = piece.getBoundingClientRect();
    const lead = piece.closest("table")?.tHead.offsetHeight ?? MARGIN;
    if (bottom > innerHeight + 1 && top > innerHeight * SHORTEST_TURN) return scrollY + Math.min(top - lead, innerHeight);
  }
  return scrollY + innerHeight * (1 - SHORTEST_TURN);
}

fit();
document.addEventListener("live", fit);
addEventListener("resize", fit);

setInterval(() => scrollTo({ top: nextScreen() }), SECONDS_A_SCREEN * 1000);
