// Draws the home page's live board from the position that its live part carries.

import { Board } from "../games/board/board.js";

const frame = document.querySelector("#featured .live-board");
let board, drawn;

function draw() {
  const { position, table } = document.querySelector("#featured [data-position]")?.dataset ?? {};
  if (!position || position === drawn) return;
  drawn = position;
  frame.href = table;
  (board ??= new Board(frame)).show(JSON.parse(position));
}

draw();
document.addEventListener("live", draw);
