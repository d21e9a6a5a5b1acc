// Moving checkers as the server says. Whether a step is legal is never decided here.

import { BAR } from "./geometry.js";

// `steps` are [from, to, hit], from the mover's side.
export function afterSteps(board, seat, steps) {
  const moved = board.map((side) => [...side]);
  for (const [from, to, hit] of steps) {
    moved[seat][from]--;
    moved[seat][to]++;
    if (hit) {
      moved[1 - seat][BAR - to]--;
      moved[1 - seat][BAR]++;
    }
  }
  return moved;
}

export const pipsOf = (side) => side.reduce((sum, count, point) => sum + count * point, 0);

export const pointName = (point) => ({ 0: "off", 25: "bar" })[point] ?? String(point);
