// The line by the board for the latest thing that is not a move: chat, a timeout, a ruling, someone's absence.

import { setText } from "../board/text.js";
import { sentence } from "../board/words.js";
import { phrase } from "../phrases.js";

const line = document.getElementById("message");
const DIRECTORS_KINDS = ["ruling", "rewind"];

line.addEventListener("click", () => line.dataset.kind === "chat" && document.querySelector("#say input")?.focus());

function show(text, kind) {
  line.dataset.kind = kind;
  setText(line, text);
}

export function showRemark({ kind, author, text }) {
  if (author) show(`${author}: ${text}`, "chat");
  else show(text, kind);
}

export const showNote = (text) => show(text, "note");

export const refusesResignationOf = (seat, action) => action.kind === "reject" && 1 - action.seat === seat;

// Chat stays until something replaces it. Anything else has been seen once the viewer has played on, or the match has ended.
export function showInterruptions(actions, names, seat) {
  for (const action of actions) {
    const playedOn = action.kind === "play" && !action.by && (seat === null || action.seat === seat);
    const resumed = action.kind === "start" && line.dataset.kind === "pause";
    if (action.by === "timeout") show(timeoutText(action, names, seat), "timeout");
    else if (refusesResignationOf(seat, action)) showNote(phrase("resignation-refused", { player: names[action.seat] }));
    else if (action.kind === "pause") show(sentence(action, names), "pause");
    else if (DIRECTORS_KINDS.includes(action.kind)) showNote(sentence(action, names));
    else if (resumed || ((playedOn || action.kind === "end") && line.dataset.kind !== "chat")) showNote("");
  }
}

function timeoutText(action, names, seat) {
  if (action.seat === seat) return "Your time ran out, so the computer played for you.";
  return `${names[action.seat]} ran out of time, so the computer played for them.`;
}
