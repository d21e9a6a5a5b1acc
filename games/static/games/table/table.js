// The table page: what the server says goes onto the board, and what the player does goes back.

import { play as sound, setSound, soundIsOn } from "../../barpoint/sound.js";
import { bringBoardIntoView, diceOf, responsiveBoard } from "../board/board.js";
import { OFF } from "../board/geometry.js";
import { showPlayers } from "../board/players.js";
import { afterSteps, pointName } from "../board/position.js";
import { setText } from "../board/text.js";
import { LEVELS, sentence } from "../board/words.js";
import { ask, withdrawOutdatedQuestion } from "./ask.js";
import { attachChat } from "./chat.js";
import { Connection, randomHex } from "./connection.js";
import { changeControls } from "./controls.js";
import { Draft, SavedSteps, hitsOf } from "./draft.js";
import { attachInput, focusNext } from "./input.js";
import { announce, listChat, listMoves } from "./logs.js";
import { refusesResignationOf, showInterruptions, showRemark } from "./message.js";
import { attachRematch, followRematch, showRematchButtons } from "./rematch.js";
import { showClocks, statusLine } from "./status.js";

const STEP_MS = 300;
const $ = (id) => document.getElementById(id);
const page = $("table");
const seat = page.dataset.seat === "" ? null : Number(page.dataset.seat);
const viewer = seat ?? 0;
const title = document.title;
const board = responsiveBoard($("board"), viewer);
const savedSteps = new SavedSteps(page.dataset.match);

let selected = null;
let state, draft, turnKey, moved, lastGame, refusal;
let online = true, warnedOfTime = false, usesKeyboard = false, answeredAt = 0;
// Updates wait their turn behind the animation of the one before.
let queue = Promise.resolve(), backlog = 0;

const names = () => state.seats.map((player) => player.name);
const busy = () => connection.pending !== null || backlog > 0 || answeredAt > state.version;
const awaited = () => state.status === "called" && seat !== null && !state.seats[seat].ready;
const myTurn = () => seat !== null && state.actor === seat;

const connection = new Connection(page.dataset, {
  online(isOnline) {
    online = isOnline;
    tick();
  },
  everything: (message) => enqueue(() => {
    const missed = message.chat.filter(listChat);
    if (state) missed.forEach(showRemark);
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
  chat: (remark) => listChat(remark) && showRemark(remark),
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
  const [before, wasMyTurn] = [state, state && myTurn()];
  // Only once the seat is taken can the server count an onlooker as a spectator.
  if (seat === null && state?.status === "open" && next.status !== "open") connection.sync();
  state = next;
  for (const action of actions) {
    if (action.kind === "play") moved = action.seat === seat && !action.by ? null : action;
    if (action.kind === "rewind" || (action.kind === "roll" && action.seat === null)) moved = lastGame = null;
    if (action.kind === "game") lastGame = sentence(action, names());
  }
  // A pause or a reconnection leaves the half-made play where it was.
  const key = state.dice && JSON.stringify([state.turn, state.board, state.dice, state.score]);
  if (key !== turnKey) [draft, turnKey, selected, warnedOfTime] = [null, key, null, false];
  const saved = savedSteps.load(turnKey);
  if (myTurn() && state.steps) draft ??= new Draft(state.steps).retake(saved);
  if (myTurn() && !wasMyTurn) sound("turn");
  const news = actions.filter(({ number }) => number > (before?.version ?? 0));
  showInterruptions(news, names(), seat);
  if (news.some((action) => refusesResignationOf(seat, action))) bringBoardIntoView(); // Their timer runs again.
  followRematch(before, state, seat);
  withdrawOutdatedQuestion();
}

// The banner's Ready button leads here with #ready, and at their own table being here is being ready.
// But nobody is ready for a variant before they have had the chance to read its rule.
const readyUnasked = () => !$("new-variant") && (location.hash === "#ready" || ("ownTable" in page.dataset && !state.pause));

function settle() {
  if (awaited() && !busy() && readyUnasked()) ready();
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
  showPlayers(position, names(), viewer);
  changeControls(showButtons, busy());
  if (seat !== null && state.seats[seat].ready) $("new-variant")?.remove();
  setText($("original"), state.original ? `At the table: ${state.original.ending}` : "");
  Object.assign(page.dataset, { status: state.status, version: state.version, busy: busy() });
  document.title = (myTurn() ? "● Your turn · " : "") + title;
  tick();
}

function showButtons() {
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
  showRematchButtons(state, seat, busy());
  for (const element of document.querySelectorAll("[data-when]")) {
    element.hidden = !element.dataset.when.split(" ").includes(state.status);
  }
}

function tick() {
  if (!state) return;
  const complaint = !online ? "Connection lost. Reconnecting…" : refusal?.until > Date.now() ? refusal.text : null;
  $("status").dataset.kind = complaint ? "refused" : myTurn() || state.status === "finished" ? "mine" : "";
  setText($("status"), complaint ?? statusLine(state, seat, connection.now, { draft, lastGame, seatIsKept: "seatIsKept" in page.dataset }));
  const seconds = showClocks(state, viewer, connection.now);
  if (myTurn() && seconds !== null && seconds < 8 && !warnedOfTime) {
    warnedOfTime = true;
    sound("hurry");
  }
}
const ticking = setInterval(tick, 250);
addEventListener("pagereplace", () => clearInterval(ticking));

// What the player does.

function select(point) {
  selected = point;
  draw();
}

function takeSteps(steps) {
  draft.taken = steps;
  savedSteps.save(turnKey, steps);
}

async function move(from, to) {
  const [moving, routes] = [draft, draft.routesFrom(from).get(to)];
  const describe = (route) => {
    const hits = hitsOf(route.slice(0, -1));
    return hits.length ? `Hit on the ${hits.join(" and ")}` : `Go by the ${pointName(route[0][1])}, without hitting there`;
  };
  const applies = () => draft === moving;
  const question = "There are two ways to get there.";
  const choice = routes.length > 1 ? await ask({ question, answers: routes.map(describe), harmless: true, applies }) : 0;
  if (choice !== null && applies()) {
    takeSteps([...draft.taken, ...routes[choice]]);
    refusal = null;
    sound("step");
    $("announcer").textContent = `${pointName(from)} to ${pointName(to)}${hitsOf(routes[choice]).length ? ", hitting" : ""}.`;
  }
  select(null);
}

function explain(source, target) {
  connection.socket.send({ type: "explain", node: draft.index, source, target });
}

const reaches = (from, to) => draft.routesFrom(from).has(to);

attachInput(board, {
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
  connection.command(type, details);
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
  takeSteps(draft.taken.slice(0, -1));
  select(null);
}

async function done() {
  if (!playing() || !draft.complete) return;
  if (draft.losesNeedlessly) {
    const losing = draft;
    const question = `This play loses at once: you ${draft.node.reason.replace("their", "your")}. There is a safe play.`;
    if ((await ask({ question, answers: ["Play it and lose"], cancel: "Go back", applies: () => draft === losing })) === null) return;
  }
  if (playing()) send("play", { steps: draft.steps.map(([from, to]) => [from, to]) });
}

async function resign() {
  const levels = state.resign_levels;
  const choice = await ask({
    question: "Your opponent may accept, or play on.",
    answers: levels.map((level) => `Resign ${LEVELS[level]}`),
    applies: () => myTurn() && state.resign_levels.join() === levels.join(),
  });
  if (choice !== null) send("resign", { level: levels[choice] });
}

async function leave() {
  const forfeits = state.leaving_forfeits;
  const choice = await ask({
    question: forfeits ? "Leaving forfeits the whole match." : "Close this table? Nobody wins or loses.",
    answers: [forfeits ? "Leave and forfeit" : "Close the table"],
    cancel: "Stay",
    applies: () => state.status !== "finished" && state.leaving_forfeits === forfeits,
  });
  if (choice !== null) send("leave");
}

attachRematch(send);
for (const [id, handler] of Object.entries({ undo, done, resign, leave })) $(id)?.addEventListener("click", handler);
for (const button of document.querySelectorAll("[data-do]")) {
  button.addEventListener("click", () => (button.dataset.do === "ready" ? ready() : send(button.dataset.do)));
}

document.addEventListener("pointerdown", () => (usesKeyboard = false));
document.addEventListener("keydown", (event) => {
  if (!state || event.target.matches("input, textarea, select, dialog *") || event.ctrlKey || event.metaKey) return;
  usesKeyboard = true;
  const shortcut = { u: undo, backspace: undo, d: done, m: () => {} }[event.key.toLowerCase()];
  shortcut?.();
  if (shortcut) focusNext(board);
});

attachChat(connection);
$("sound").checked = soundIsOn();
$("sound").addEventListener("change", (event) => setSound(event.target.checked));
