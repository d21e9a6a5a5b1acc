// Steps through a match's log. The address names the position: #42 is after action 42, #42.1 one step into it.
// Other scripts can fire "replay:suggest" with { number, seat, steps, cube, text } to show advice before that action.
// The address then holds the advice too: ?arrows=24-18,13-11#41, or ?better=no-double#41.

import { bringBoardIntoView, diceOf, responsiveBoard } from "../board/board.js";
import { showPlayers } from "../board/players.js";
import { afterSteps } from "../board/position.js";
import { setText } from "../board/text.js";
import { sentence } from "../board/words.js";
import { phrase } from "../phrases.js";
import { addressOf, arrowsInAddress, cubeActionInAddress } from "./address.js";
import { fetchJson } from "./fetching.js";

const $ = (id) => document.getElementById(id);
const board = responsiveBoard($("board"), Number($("table").dataset.seat));
const { names, frames } = await load();

async function load() {
  const loading = $("status").textContent;
  for (;;) {
    const loaded = await fetchJson($("table").dataset.frames);
    if (loaded) return loaded;
    setText($("status"), phrase("replay-failed"));
    [$("retry").hidden, $("controls").hidden] = [false, true];
    await new Promise((resolve) => ($("retry").onclick = resolve));
    setText($("status"), loading);
    [$("retry").hidden, $("controls").hidden] = [true, false];
  }
}

const stops = [];
frames.forEach((frame, index) => {
  const { action } = frame;
  const text = sentence(action, names);
  const before = frames[index - 1];
  const common = { frame, game: frame.game, text: [text, ...frame.notes].filter(Boolean).join(" ") || "The start." };
  for (let taken = 1; taken < (action.steps?.length ?? 0); taken++) {
    const steps = action.steps.slice(0, taken);
    const position = { ...before.position, board: afterSteps(before.position.board, action.seat, steps) };
    stops.push({ ...common, id: `${action.number}.${taken}`, position, ids: before, moved: { seat: action.seat, steps } });
  }
  if (text || frame.notes.length || index === 0) {
    const isRoll = action.kind === "roll" && !frame.notes.length;
    stops.push({ ...common, id: `${action.number}`, position: frame.position, ids: frame, moved: action.steps && action, isTurn: !isRoll });
  }
});

let current = 0;

function go(index, suggestion = null) {
  current = Math.max(0, Math.min(stops.length - 1, index));
  const { id, frame, position, moved, text, ids } = stops[current];
  const { action } = frame;
  const dice = action.kind === "play" ? diceOf({ dice: action.dice, turn: action.seat }, [], !action.text) : undefined;
  board.show(position, { moved, dice, arrows: suggestion });
  showPlayers(position, names, board.viewer);
  setText($("status"), suggestion?.text ?? (frame.taken_back ? `Taken back: ${text}` : text));
  history.replaceState(null, "", addressOf(id, suggestion));
  $("copy-link").dataset.copy = location.href;
  $("copy-gnubg").dataset.copy = ids.gnubg_id;
  $("copy-xgid").dataset.copy = ids.xgid;
  for (const input of document.querySelectorAll("[data-replay-action]")) input.value = action.number;
  const list = $("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = $(`stop-${stops.findIndex((stop, later) => later >= current && stop.isTurn)}`);
  item?.setAttribute("aria-current", "step");
  if (item) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  document.dispatchEvent(new CustomEvent("replay:shown", { detail: action.number }));
}

function jump(unit, direction) {
  const isStop = {
    step: () => true,
    turn: (stop) => stop.isTurn,
    game: (stop, index) => stop.game !== stops[index - 1]?.game,
  }[unit];
  let index = current + direction;
  while (stops[index] && !isStop(stops[index], index)) index += direction;
  go(index);
}

function stopInAddress() {
  const wanted = location.hash.slice(1);
  const exact = stops.findIndex((stop) => stop.id === wanted);
  return exact >= 0 ? exact : stops.findLastIndex((stop) => Number(stop.id) <= Number(wanted));
}

// A link's advice is about what is done next from its position.
function suggestionInAddress(index) {
  const [steps, cube, next] = [arrowsInAddress(), cubeActionInAddress(), stops[index + 1]?.frame.action];
  if (cube && ["roll", "double", "take", "drop"].includes(next?.kind)) {
    return { seat: next.seat, steps: [], cube, text: `${sentence(next, names)} ${phrase(`better-${cube}`)}` };
  }
  if (!steps.length || next?.kind !== "play") return null;
  return { seat: next.seat, steps, text: `${sentence(next, names)} The arrows show the suggested play.` };
}

function goAndLook(index, suggestion) {
  go(index, suggestion);
  bringBoardIntoView();
}

stops.forEach((stop, index) => {
  if (stop.game !== stops[index - 1]?.game) {
    $("moves").append(Object.assign(document.createElement("li"), { textContent: `Game ${stop.game}`, className: "heading" }));
  }
  if (!stop.isTurn) return;
  const item = Object.assign(document.createElement("li"), { id: `stop-${index}`, className: stop.frame.action.kind });
  item.classList.toggle("taken-back", stop.frame.taken_back);
  const link = Object.assign(document.createElement("a"), { href: addressOf(stop.id), textContent: stop.text });
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    goAndLook(index);
  });
  item.append(link);
  $("moves").append(item);
});

for (const button of document.querySelectorAll("[data-jump]")) {
  button.addEventListener("click", () => jump(button.dataset.jump, Number(button.dataset.direction)));
}
$("flip").addEventListener("click", () => {
  board.arrange(1 - board.viewer, board.upright);
  go(current);
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const keys = {
    ArrowLeft: ["step", -1], ArrowRight: ["step", 1], ArrowUp: ["turn", -1], ArrowDown: ["turn", 1],
    PageUp: ["game", -1], PageDown: ["game", 1],
  };
  if (keys[event.key]) jump(...keys[event.key]);
  else if (event.key === "Home" || event.key === "End") go(event.key === "Home" ? 0 : stops.length);
  else return;
  event.preventDefault();
});
document.addEventListener("replay:suggest", ({ detail }) => {
  goAndLook(stops.findLastIndex((stop) => stop.frame.action.number < detail.number), detail);
});
addEventListener("hashchange", () => goAndLook(stopInAddress()));
go(stopInAddress(), suggestionInAddress(stopInAddress()));
