// On the event form: when the event would end, and the match lengths that fit a closing time.

import { time as timeAndDay } from "../barpoint/time.js";

const box = document.getElementById("estimate");
const form = box.closest("form");
const closing = document.getElementById("closing");
const [sentence, advice, offers] = ["takes", "advice", "fitting"].map((id) => document.getElementById(id));
const ASKED = [
  "venue", "preset", "format", "qualifiers", "variant", "match_points", "rounds", "groups", "meetings", "lives",
  "boards", "pacing", "third_place", "timed_minutes",
];
const MINUTE = 60_000;
const TYPING_PAUSE_MS = 350;

const rounded = (minutes) => (minutes < 20 ? Math.max(1, Math.round(minutes)) : 5 * Math.round(minutes / 5));

function duration(minutes) {
  const [hours, rest] = [Math.floor(rounded(minutes) / 60), rounded(minutes) % 60];
  return [hours && `${hours}\u00a0h`, rest && `${rest}\u00a0min`].filter(Boolean).join("\u00a0");
}

function timeAfter(start, minutes) {
  const moment = new Date(5 * MINUTE * Math.round((start.getTime() + minutes * MINUTE) / (5 * MINUTE)));
  return timeAndDay(moment, start);
}

// A series has a first day and a time instead.
function givenStart() {
  const { starts_at: startsAt, first_day: firstDay, time } = form.elements;
  const start = new Date(startsAt?.value ?? `${firstDay?.value}T${time?.value}`);
  return Number.isNaN(start.getTime()) ? null : start;
}

// A closing time that is not after the start is on the next day.
function minutesToClosing(start) {
  if (!closing.value) return "";
  const end = new Date(start);
  end.setHours(...closing.value.split(":").map(Number), 0, 0);
  if (end <= start) end.setDate(end.getDate() + 1);
  return Math.max(1, Math.floor((end - start) / MINUTE));
}

function question(start) {
  const entered = new FormData(form);
  const query = new URLSearchParams({ players: document.getElementById("players").value, club: box.dataset.club, minutes: minutesToClosing(start) });
  for (const name of ASKED) {
    const isShown = name === "format" || !form.querySelector(`[data-field="${name}"]`)?.hidden;
    query.set(name, (isShown && entered.get(name)) || "");
  }
  return query;
}

function offer({ match_points: points, minutes }, start) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "small" });
  button.textContent = `To ${points}: about ${timeAfter(start, minutes.p50)}`;
  button.addEventListener("click", () => {
    form.elements.match_points.value = points;
    form.elements.match_points.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return button;
}

function adviceOn(answer, limit) {
  if (!limit) return "";
  const verdict = answer.minutes.p90 <= limit ? "As it is, it should end in time." : "As it is, it may run past closing time.";
  if (!answer.has_choice) return verdict;
  return `${verdict} ${answer.fitting.length ? "These match points fit nine times in ten:" : "No match length fits: try more boards or another format."}`;
}

function show(answer, query, start) {
  box.hidden = !answer.minutes;
  if (box.hidden) return;
  const { p10, p50, p90 } = answer.minutes;
  const [players, limit] = [query.get("players"), Number(query.get("minutes"))];
  const [early, likely, late] = [p10, p50, p90].map((minutes) => timeAfter(start, minutes));
  if (givenStart()) sentence.value = `${players} players: ends about ${likely}, probably between ${early} and ${late}.`;
  else if (limit) sentence.value = `${players} players, starting now: ends about ${likely}, probably between ${early} and ${late}.`;
  else sentence.value = `${players} players: takes about ${duration(p50)}, probably between ${duration(p10)} and ${duration(p90)}.`;
  advice.textContent = adviceOn(answer, limit);
  offers.replaceChildren(...answer.fitting.map((option) => offer(option, start)));
}

let timer, latest;
async function ask() {
  const start = givenStart() ?? new Date();
  const query = question(start);
  const key = `${query} ${givenStart()}`;
  if (key === latest) return;
  latest = key;
  const answer = await fetch(`${box.dataset.estimate}?${query}`).then((r) => r.json()).catch(() => null);
  if (key !== latest) return;
  if (answer) show(answer, query, start);
  else latest = null;
}

function askSoon() {
  clearTimeout(timer);
  timer = setTimeout(ask, TYPING_PAUSE_MS);
}

form.addEventListener("input", askSoon);
ask();
