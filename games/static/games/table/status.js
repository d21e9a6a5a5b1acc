// What the table says: the line above the board, and the clocks.

import { minutesAndSeconds } from "../../barpoint/time.js";
import { panelOf } from "../board/players.js";
import { pipsOf } from "../board/position.js";
import { setText } from "../board/text.js";
import { LEVELS, diceText } from "../board/words.js";
import { phrase } from "../phrases.js";

export function statusLine(state, seat, now, { draft, lastGame, seatIsKept }) {
  const name = (index) => state.seats[index].name;
  const left = (moment) => minutesAndSeconds(moment - now);
  switch (state.status) {
    case "open":
      if (seat !== null) return "Waiting for an opponent.";
      return seatIsKept ? `${name(0)} is keeping this seat for a friend.` : `${name(0)} is waiting for an opponent.`;
    case "called": {
      if (seat !== null && !state.seats[seat].ready) return `${state.pause_text || "Your table is ready"}. Press Ready to play.`;
      const reader = state.seats.find((player) => player.reading_until > now);
      if (reader) return phrase("reading", { player: reader.name, time: left(state.ready_by) });
      const missing = state.seats.filter(({ ready }) => !ready).map((player) => player.name).join(" and ");
      return state.pause ? `${state.pause_text}. Waiting for ${missing}.` : `Waiting for ${missing}: ${left(state.ready_by)} left.`;
    }
    case "held":
      if (!state.starts_at) return "Held until the director calls START.";
      return `${state.timed ? "START" : "Play begins"} in ${left(state.starts_at)}.`;
    case "paused":
      return `${state.pause_text}${state.resumes_at ? `, for ${left(state.resumes_at)} at most` : ""}.`;
    case "finished":
      return [state.overruled && "Overruled.", state.annulled && "Annulled.", state.ending, winnerLine(state, seat)].filter(Boolean).join(" ");
  }
  if (state.phase === "opening") return lastGame ?? "Throwing for the first move…";
  const mine = state.actor !== null && state.actor === seat;
  if (state.offer) {
    return `${name(state.offer.seat)} offers to resign ${LEVELS[state.offer.level]}.${mine ? " Do you accept?" : ""}`;
  }
  if (state.phase === "doubled") {
    const value = state.cube.value * 2;
    if (state.actor === null) return `${name(state.turn)} must double, and the cube turns to ${value}.`;
    return `${name(state.turn)} doubles to ${value}.${mine ? " Take or drop?" : ""}`;
  }
  if (state.actor === null && state.dice) return `${state.turn === seat ? "You" : name(state.turn)} cannot play ${diceText(state.dice)}.`;
  if (state.actor === null) return `${name(state.turn)} owes the cube.`;
  if (!mine) return `${name(state.actor)} to ${state.dice ? `play ${diceText(state.dice)}` : "roll or double"}.`;
  if (!state.dice) return "Your turn: roll or double.";
  if (draft?.node.result) return `This play ${draft.node.result === "win" ? "wins" : "loses"} the game. Press Done, or Undo.`;
  return draft?.complete ? "Press Done to end your turn." : `Your turn: play ${diceText(state.dice)}.`;
}

function winnerLine({ winner, length, seats }, seat) {
  if (winner === null) return "";
  if (winner === seat) return length > 1 ? "You win the match." : "You win.";
  return length > 1 ? `${seats[winner].name} wins the match.` : `${seats[winner].name} wins.`;
}

// Returns the seconds that the player on the clock has left.
export function showClocks(state, viewer, now) {
  const { clock } = state;
  const spent = clock.since === null ? 0 : Math.max(now - clock.since, 0);
  let running = null;
  state.seats.forEach((player, seat) => {
    const panel = panelOf(seat, viewer);
    const timing = clock.seat === seat && state.status !== "finished";
    const free = timing ? clock.free - spent : 0;
    const seconds = clock.reserves ? clock.reserves[seat] + Math.min(free, 0) : free;
    const delay = clock.reserves && free > 0 ? ` +${Math.ceil(free)}` : "";
    const shown = !player.bot && (timing || clock.reserves);
    setText(panel.querySelector(".clock"), shown ? minutesAndSeconds(seconds) + delay : "");
    panel.querySelector(".clock").classList.toggle("low", timing && seconds < 10);
    if (timing && clock.since !== null) running = clock.reserves ? clock.reserves[seat] + free : free;
    const away = player.back_by && state.status === "playing" ? `Away: ${minutesAndSeconds(player.back_by - now)} to return` : "";
    const warned = player.timed_out && state.status === "playing" ? "Next timeout forfeits" : "";
    setText(panel.querySelector(".warning"), away || warned);
  });
  setText(document.getElementById("timed"), timedLine(state, now));
  return running;
}

function timedLine({ timed, status, board }, now) {
  if (!timed || status === "finished") return "";
  const [white, black] = board.map(pipsOf);
  const lead = white === black ? "level on pips" : `${white > black ? "White" : "Black"} leads by ${Math.abs(white - black)}`;
  if (timed.stopped) return `STOP: the pips decide after this turn · ${lead}`;
  const seconds = timed.stops_at ? timed.stops_at - now : timed.time_left;
  return `${seconds === null ? "Until STOP" : `STOP in ${minutesAndSeconds(seconds)}`} · ${lead}`;
}
