// A replay's address: the position after "#", and any advice in the query: arrows as from-to pairs, or a cube action.

import { BAR } from "../board/geometry.js";

const CUBE_ACTIONS = ["double", "no-double", "take", "drop"];

export function addressOf(stopId, suggestion) {
  const arrows = suggestion?.steps.map(([from, to]) => `${from}-${to}`).join(",");
  const query = arrows ? `?arrows=${arrows}` : suggestion?.cube ? `?better=${suggestion.cube}` : "";
  return `${location.pathname}${query}#${stopId}`;
}

export const cubeActionInAddress = () => CUBE_ACTIONS.find((name) => name === new URLSearchParams(location.search).get("better"));

// None, unless the address holds one to four steps between points of the board.
export function arrowsInAddress() {
  const given = new URLSearchParams(location.search).get("arrows") ?? "";
  const steps = /^\d+-\d+(,\d+-\d+){0,3}$/.test(given) ? given.split(",").map((step) => step.split("-").map(Number)) : [];
  return steps.flat().every((point) => point <= BAR) ? steps : [];
}
