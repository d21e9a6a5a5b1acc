// The table page: what the server says goes onto the board, and what the player does goes back.

import { play as sound, setSound, soundIsOn } from "../../barpoint/sound.js";
import { diceOf, responsiveBoard } from "../board/board.js";
import { OFF } from "../board/geometry.js";
import { setText, showPlates } from "../board/plates.js";
import { afterSteps, pointName } from "../board/position.js";
import { LEVELS, sentence } from "../board/words.js";
import { ask, withdrawQuestion } from "./ask.js";
import { Draft, hitsOf } from "./draft.js";
import { attachHands, focusNext } from "./hands.js";
import { announce, listChat, listMoves } from "./journal.js";
import { Link, randomHex } from "./link.js";
import { showClocks, statusLine } from "./status.js";

const STEP_MS = 300;
const $ = (id) => document.getElementById(id);
const page = $("table");
const seat = page.dataset.seat === "" ? null : Number(page.dataset.seat);
const viewer = seat ?? 0;
const title = document.title;
const board = responsiveBoard($("board"), viewer);

let selected = null;
let state, draft, draftKey, moved, lastGame, refusal;
let online = true, hurried = false, usesKeyboard = false, answeredAt = 0;
// Updates wait their turn behind the animation of the one before.
let queue = Promise.resolve(), backlog = 0;

const names = () => state.seats.map((player) => player.name);
const busy = () => link.pending !== null || backlog > 0 || answeredAt > state.version;
const awaited = () => state.status === "called" && seat !== null && !state.seats[seat].ready;
const myTurn = () => seat !== null && state.actor === seat;

const link = new Link(page.dataset.match, {
  online(isOnline) {
    online = isOnline;
    tick();
  },
  everything: (message) => enqueue(() => {
    message.chat.forEach(listChat);
    listMoves(message.actions, message.state.seats.map((player) => player.name), { replace: true });
    adopt(message.state, message.actions);
  }),
  update: (next, actions) => enqueue(async () => {
    await animate(actions);
    adopt(next, actions);
    listMoves(actions, names());
    announce(actions, names());
  }),
  answered(number) {
    answeredAt = number;
    if (state && !backlog) draw();
  },
  refused(text) {
    refusal = { text, until: Date.now() + 5000 };
    $("announcer").textContent = text;
    if (state && !backlog) draw();
    else if (!state) setText($("status"), text);
  },
  chat: listChat,
});

function enqueue(work) {
  backlog++;
  queue = queue.then(work).catch(reportError).then(() => --backlog === 0 && settle());
}

async function animate(actions) {
  const still = document.hidden || backlog > 2 || matchMedia("(prefers-reduced-motion: reduce)").matches;
  let position = state;
  for (const action of actions.filter(({ kind }) => kind === "play" && !still)) {
    if (action.seat === seat && !action.by) return;
    for (const step of action.steps) {
      position = { ...position, board: afterSteps(position.board, action.seat, [step]) };
      board.show({ ...position, dice: action.dice, turn: action.seat, phase: "play" });
      sound("step");
      await new Promise((resolve) => setTimeout(resolve, STEP_MS));
    }
  }
}

function adopt(next, actions) {
  const wasMyTurn = state && myTurn();
  // Only once the seat is taken can the server count an onlooker as a spectator.
  if (seat === null && state?.status === "open" && next.status !== "open") link.sync();
  state = next;
  for (const action of actions) {
    if (action.kind === "play") moved = action.seat === seat && !action.by ? null : action;
    if (action.kind === "rewind" || (action.kind === "roll" && action.seat === null)) moved = lastGame = null;
    if (action.kind === "game") lastGame = sentence(action, names());
  }
  // A pause or a reconnection leaves the half-made play where it was.
  const key = state.dice && JSON.stringify([state.turn, state.board, state.dice]);
  if (key !== draftKey) {
    [draft, draftKey, selected, hurried] = [null, key, null, false];
    withdrawQuestion();
  }
  if (myTurn() && state.steps) draft ??= new Draft(state.steps);
  if (myTurn() && !wasMyTurn) sound("turn");
}

function settle() {
  // The banner's Ready button leads here with #ready. At their own table, being here is being ready.
  if (awaited() && !busy() && (location.hash === "#ready" || (!("event" in page.dataset) && !state.pause))) ready();
  const forced = "autoForced" in page.dataset && playing() && !draft.taken.length && draft.forcedSteps();
  if (forced) {
    draft.taken = forced;
    setTimeout(() => playing() && draft.taken === forced && draft.complete && done(), 900);
  }
  draw();
  if (usesKeyboard && myTurn() && !document.activeElement.matches("input, textarea, dialog *")) focusNext(board);
}

const playing = () => Boolean(draft) && myTurn() && state.choices.includes("play") && !busy();

function draw() {
  const position = { ...state, board: afterSteps(state.board, viewer, draft?.steps ?? []) };
  const stuck = state.status === "playing" && state.actor === null;
  const marks = { moved, dice: diceOf(state, draft?.spentDice, stuck || draft?.complete) };
  if (playing()) {
    marks.lit = draft.sources;
    marks.selected = selected;
    marks.targets = selected === null ? [] : [...draft.routesFrom(selected).keys()];
    marks.runner = draft.node.runner;
  }
  board.show(position, marks);
  showPlates(position, names(), viewer);
  for (const button of document.querySelectorAll("[data-do]")) {
    const choice = button.dataset.do;
    button.hidden = !(choice === "ready" ? awaited() : myTurn() && state.choices.includes(choice));
    button.disabled = busy();
  }
  if (seat !== null) {
    const deciding = state.status !== "playing" || (myTurn() && !state.choices.includes("play"));
    $("undo").hidden = $("done").hidden = deciding;
    $("undo").disabled = !(playing() && draft.taken.length);
    $("done").disabled = !(playing() && draft.complete);
    $("resign").disabled = !(myTurn() && state.resign_levels.length);
  }
  for (const element of document.querySelectorAll("[data-when]")) {
    element.hidden = !element.dataset.when.split(" ").includes(state.status);
  }
  Object.assign(page.dataset, { status: state.status, version: state.version, busy: busy() });
  document.title = (myTurn() ? "● Your turn · " : "") + title;
  tick();
}

function tick() {
  if (!state) return;
  const complaint = !online ? "Connection lost. Reconnecting…" : refusal?.until > Date.now() ? refusal.text : null;
  setText($("status"), complaint ?? statusLine(state, seat, link.now, { draft, lastGame }));
  $("status").className = complaint ? "refused" : myTurn() || state.status === "finished" ? "mine" : "";
  const seconds = showClocks(state, viewer, link.now);
  if (myTurn() && seconds !== null && seconds < 8 && !hurried) {
    hurried = true;
    sound("hurry");
  }
}
setInterval(tick, 250);

// The player's hands.

function select(point) {
  selected = point;
  draw();
}

async function move(from, to) {
  const [moving, routes] = [draft, draft.routesFrom(from).get(to)];
  const describe = (route) => {
    const hits = hitsOf(route.slice(0, -1));
    return hits.length ? `Hit on the ${hits.join(" and ")}` : `Go by the ${pointName(route[0][1])}, without hitting there`;
  };
  const choice = routes.length > 1 ? await ask("There are two ways to get there.", routes.map(describe)) : 0;
  if (choice !== null && draft === moving) {
    draft.taken = [...draft.taken, ...routes[choice]];
    refusal = null;
    sound("step");
    $("announcer").textContent = `${pointName(from)} to ${pointName(to)}${hitsOf(routes[choice]).length ? ", hitting" : ""}.`;
  }
  select(null);
}

function explain(source, target) {
  link.socket.send({ type: "explain", node: draft.index, source, target });
}

const reaches = (from, to) => draft.routesFrom(from).has(to);

attachHands(board, {
  canLift: (point) => playing() && draft.sources.includes(point),
  lift: select,
  release: () => state && select(null),
  touch(point) {
    if (!state || !playing()) return;
    const bearsOff = point === OFF && selected === null && draft.node.steps.find(([, to]) => to === OFF);
    if (bearsOff) move(bearsOff[0], OFF);
    else if (selected !== null && reaches(selected, point)) move(selected, point);
    else if (draft.sources.includes(point)) select(point === selected ? null : point);
    else if (selected !== null) explain(selected, point);
    else if (point !== OFF && board.top(point) && !draft.complete) explain(point, null);
  },
  drop(from, to) {
    if (playing() && reaches(from, to)) return move(from, to);
    if (playing() && from !== to) explain(from, to);
    select(from === to ? from : null);
  },
});

function send(type, details) {
  refusal = null;
  link.command(type, details);
  draw();
}

function ready() {
  history.replaceState(null, "", location.pathname);
  // Remembered, so that the dice proof can show that the server used it.
  const key = `dice:${page.dataset.match}:${state.commitment}`;
  if (!localStorage.getItem(key)) localStorage.setItem(key, JSON.stringify({ seat, value: randomHex(16) }));
  send("ready", { value: JSON.parse(localStorage.getItem(key)).value });
}

function undo() {
  if (!playing() || !draft.taken.length) return;
  draft.taken = draft.taken.slice(0, -1);
  select(null);
}

async function done() {
  if (!playing() || !draft.complete) return;
  if (draft.losesNeedlessly) {
    const warning = `This play loses at once: you ${draft.node.reason.replace("their", "your")}. There is a safe play.`;
    if ((await ask(warning, ["Play it and lose"], "Go back")) === null) return;
  }
  if (playing()) send("play", { steps: draft.steps.map(([from, to]) => [from, to]) });
}

async function resign() {
  const levels = state.resign_levels;
  const choice = await ask("Your opponent may accept, or play on.", levels.map((level) => `Resign ${LEVELS[level]}`));
  if (choice !== null) send("resign", { level: levels[choice] });
}

async function leave() {
  const forfeits = state.status === "playing" || "event" in page.dataset;
  const question = forfeits ? "Leaving forfeits the whole match." : "Close this table? Nobody wins or loses.";
  if ((await ask(question, [forfeits ? "Leave and forfeit" : "Close the table"], "Stay")) !== null) send("leave");
}

for (const [id, handler] of Object.entries({ undo, done, resign, leave })) $(id)?.addEventListener("click", handler);
for (const button of document.querySelectorAll("[data-do]")) {
  button.addEventListener("click", () => (button.dataset.do === "ready" ? ready() : send(button.dataset.do)));
}

document.addEventListener("pointerdown", () => (usesKeyboard = false));
document.addEventListener("keydown", (event) => {
  if (!state || event.target.matches("input, textarea, select, dialog *") || event.ctrlKey || event.metaKey) return;
  usesKeyboard = true;
  const shortcut = { u: undo, Backspace: undo, d: done, m: () => {} }[event.key];
  shortcut?.();
  if (shortcut) focusNext(board);
});

$("say")?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!online) return;
  link.socket.send({ type: "chat", text: event.target.elements.text.value });
  event.target.reset();
});
$("sound").checked = soundIsOn();
$("sound").addEventListener("change", (event) => setSound(event.target.checked));
