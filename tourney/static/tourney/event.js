// The public page: following one player, and folding away the early rounds of a long bracket.
// A live update undoes every mark made here, so they are made again after each.

import { plain } from "./names.js";

const MOST_SUGGESTIONS = 6;
const finder = document.getElementById("finder");
const [search, answers] = finder.children;
let followed = /^#follow-(\d+)$/.exec(location.hash)?.[1] ?? finder.dataset.own;

const entrantOf = (link) => link.closest("[data-entrant]").dataset.entrant;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function suggest() {
  const wanted = plain(search.value);
  const players = [...document.querySelectorAll("[data-player]")];
  const found = wanted ? players.filter((link) => plain(link.textContent).includes(wanted)) : [];
  answers.replaceChildren(...found.slice(0, MOST_SUGGESTIONS).map((link) =>
    element("button", { className: "small", textContent: link.textContent, onclick: () => follow(link) })));
  if (wanted && !found.length) answers.append("Nobody of that name is entered.");
}

function follow(link) {
  followed = entrantOf(link);
  history.replaceState(null, "", `#follow-${followed}`);
  search.value = "";
  answers.replaceChildren(element("a", { href: link.href, textContent: `Every match of ${link.textContent}` }));
  for (const select of document.querySelectorAll("[data-fold]")) select.value = 0;
  mark();
  showFollowed();
}

function showFollowed() {
  const latest = document.querySelector(".pairing:is(.ready, .playing, .waiting) .followed")
    ?? [...document.querySelectorAll(".pairing .followed")].at(-1) ?? document.querySelector(".followed");
  latest?.scrollIntoView({ block: "center", inline: "center" });
}

function mark() {
  for (const place of document.querySelectorAll("[data-entrant]")) {
    place.classList.toggle("followed", place.dataset.entrant === followed);
  }
  for (const select of document.querySelectorAll("[data-fold]")) {
    roundsOf(select).forEach((round, index) => (round.hidden = index < Number(select.value)));
  }
}

const roundsOf = (select) => [...select.closest(".tree").querySelectorAll(".round")];

// A visitor starts at the first round that is either short or still being played.
function foldFinishedRounds() {
  for (const select of document.querySelectorAll("[data-fold]")) {
    select.value = roundsOf(select).findIndex((round) =>
      round.querySelectorAll("li").length <= 8 || round.querySelector(".ready, .playing, .waiting"));
  }
}

search.addEventListener("input", suggest);
search.addEventListener("keydown", (event) => event.key === "Enter" && answers.querySelector("button")?.click());
document.addEventListener("change", mark);
document.addEventListener("live", mark);
const cameToFollow = location.hash.startsWith("#follow-");
if (!cameToFollow) foldFinishedRounds();
mark();
if (cameToFollow) showFollowed();
