// The public page: following one player, and ringing when a real board is theirs.
// A live update undoes every mark made here, so they are made again after each.

import { play } from "../barpoint/sound.js";
import { showPaths, showRounds } from "../pages/brackets.js";
import { plain } from "../pages/names.js";

const MOST_SUGGESTIONS = 6;
const finder = document.getElementById("finder");
const [search, answers] = finder.children;
let followed = /^#follow-(\d+)$/.exec(location.hash)?.[1] ?? finder.dataset.own;

const entrantOf = (link) => link.closest("[data-entrant]").dataset.entrant;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function suggest() {
  const wanted = plain(search.value);
  const links = [...document.querySelectorAll("[data-player]")];
  const players = [...new Map(links.map((link) => [entrantOf(link), link])).values()];
  const found = wanted ? players.filter((link) => plain(link.textContent).includes(wanted)) : [];
  answers.replaceChildren(...found.slice(0, MOST_SUGGESTIONS).map((link) =>
    element("button", { className: "small", textContent: link.textContent, onclick: () => follow(link) })));
  // A large event's page holds only some of its players.
  const everyone = document.querySelector("[data-find]")?.dataset.find;
  if (wanted && everyone) {
    answers.append(element("a", { href: `${everyone}?${new URLSearchParams({ q: search.value })}`, textContent: "Search the whole event" }));
  } else if (wanted && !found.length) answers.append("Nobody of that name is entered.");
}

function follow(link) {
  followed = entrantOf(link);
  history.replaceState(null, "", `#follow-${followed}`);
  search.value = "";
  answers.replaceChildren(element("a", { href: link.href, textContent: `Every match of ${link.textContent}` }));
  mark();
  showFollowed();
}

function showFollowed() {
  showPaths();
  const latest = document.querySelector(".pairing:is(.ready, .playing, .waiting) .followed")
    ?? [...document.querySelectorAll(".pairing .followed")].at(-1) ?? document.querySelector(".followed");
  latest?.scrollIntoView({ block: "center", inline: "center" });
}

function mark() {
  for (const place of document.querySelectorAll("[data-entrant]")) {
    place.classList.toggle("followed", place.dataset.entrant === followed);
  }
  showRounds();
}

const seatedAt = () => document.querySelector("[data-seated]")?.dataset.seated;
let seated = seatedAt();
function ringForNewTable() {
  if (seatedAt() && seatedAt() !== seated) play("call");
  seated = seatedAt();
}

search.addEventListener("input", suggest);
search.addEventListener("keydown", (event) => event.key === "Enter" && answers.querySelector("button, a")?.click());
document.addEventListener("live", mark);
document.addEventListener("live", ringForNewTable);
mark();
if (location.hash.startsWith("#follow-")) showFollowed();
