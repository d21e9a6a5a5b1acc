// The two players' plates above the board, and the tags between them.

import { pipsOf } from "./position.js";

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

export function showPlates(position, names, viewer) {
  for (const seat of [0, 1]) {
    const plate = plateOf(seat, viewer);
    const progress = position.progress[seat];
    plate.dataset.seat = seat;
    plate.classList.toggle("on-turn", position.turn === seat && !["opening", "over"].includes(position.phase));
    setText(plate.querySelector(".name"), names[seat] || "Open seat");
    setText(plate.querySelector(".score"), position.score[seat]);
    setText(plate.querySelector(".pips"), `${pipsOf(position.board[seat])} pips`);
    setText(plate.querySelector(".progress"), progress ? `${progress.made} of ${progress.needed} points` : "");
  }
  const badge = document.getElementById("badge");
  const text = position.crawford ? "Crawford game: no doubling" : position.badge?.text ?? "";
  if (badge.textContent !== text) badge.animate([{ scale: 1.25 }, { scale: 1 }], 500);
  setText(badge, text);
  badge.classList.toggle("alert", Boolean(position.badge?.alert));
}

export const plateOf = (seat, viewer) => document.getElementById(seat === viewer ? "near" : "far");
