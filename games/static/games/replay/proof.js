// Recomputes every roll of a match from its revealed seeds, and checks that each play used its roll.

import { plural } from "../board/words.js";
import { phrase } from "../phrases.js";
import { fetchJson } from "./fetching.js";
import { hmac, sha256 } from "./sha256.js";

const bytesOf = (text) => new TextEncoder().encode(text);
const hex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

function roll(seed, values, number) {
  const faces = [];
  for (let block = 0; faces.length < 2; block++) {
    const bytes = hmac(bytesOf(seed), bytesOf(`${values[0]}:${values[1]}:${number}:${block}`));
    faces.push(...bytes.filter((byte) => byte < 252).map((byte) => (byte % 6) + 1));
  }
  return faces.slice(0, 2);
}

// A match has one seed, and another each time that a ruling reopens it.
function seedsOf(actions) {
  const seeds = [];
  for (const action of actions) {
    if (action.kind === "commit") seeds.push({ commitment: action.commitment, values: ["", ""], rolls: [] });
    const latest = seeds.at(-1);
    if (action.kind === "ready" && !latest.rolls.length) latest.values[action.seat] = action.value;
    if (action.kind === "roll") latest.rolls.push(action);
    if (action.kind === "reveal") latest.seed = action.seed;
    if (action.kind === "seed-lost") latest.isLost = true;
  }
  return seeds;
}

// Each step takes one die. Only a step that bears off, to point 0, may take a larger one.
function uses({ dice, steps }, rolled) {
  const left = (new Set(rolled).size === 1 ? [...rolled, ...rolled] : [...rolled]).sort();
  const bearingOffLast = [...steps].sort((a, b) => (a[1] === 0) - (b[1] === 0));
  return [...dice].sort().join() === [...rolled].sort().join() && bearingOffLast.every(([from, to]) => {
    const fitting = left.findIndex((die) => die === from - to || (to === 0 && die > from));
    return fitting >= 0 && left.splice(fitting, 1);
  });
}

function misplays(actions) {
  const found = [], rolledAfter = new Map();
  let rolled = [];
  for (const action of actions) {
    if (action.kind === "roll") rolled = action.dice;
    if (action.kind === "rewind") rolled = rolledAfter.get(action.to) ?? [];
    if (action.kind === "play") {
      if (!uses(action, rolled)) found.push(action);
      rolled = [];
    }
    rolledAfter.set(action.number, rolled);
  }
  return found;
}

function check(record) {
  const findings = misplays(record.actions).map(({ number }) => [false, phrase("misplayed", { number })]);
  const rows = [], gaps = [], seeds = seedsOf(record.actions);
  for (const { commitment, values, rolls, seed, isLost } of seeds) {
    if (isLost) {
      if (rolls.length) gaps.push(phrase("seed-lost", { first: rolls[0].number, last: rolls.at(-1).number }));
      continue;
    }
    if (!seed) {
      findings.push(commitment === seeds.at(-1).commitment
        ? [null, `The seed with fingerprint ${commitment} stays secret until the match ends.`]
        : [false, phrase("seed-withheld", { commitment })]);
      continue;
    }
    const fits = hex(sha256(bytesOf(seed))) === commitment;
    findings.push([fits, fits
      ? `The seed ${seed} has the fingerprint ${commitment}, which was published before the first roll.`
      : `The seed ${seed} does NOT have the fingerprint ${commitment}, which was published before the first roll.`]);
    const prefix = `dice:${record.id}:`;
    const remembered = JSON.parse(localStorage.getItem(prefix + commitment));
    if (remembered) {
      const used = values[remembered.seat] === remembered.value;
      findings.push([used, used
        ? `This browser saw that fingerprint, and then chose the value ${remembered.value}, which the dice used.`
        : `This browser saw that fingerprint, and then chose the value ${remembered.value}, which the dice did NOT use.`]);
    }
    rolls.forEach((action, number) => rows.push({ action, expected: roll(seed, values, number) }));
  }
  const published = record.actions.map((action) => `dice:${record.id}:${action.commitment}`);
  if (Object.keys(localStorage).some((key) => key.startsWith(`dice:${record.id}:`) && !published.includes(key))) {
    findings.push([false, "This browser was shown a fingerprint at the table that is NOT in the record."]);
  }
  return { findings, rows, gaps };
}

const element = (name, properties) => Object.assign(document.createElement(name), properties);

function showVerdict(tone, text) {
  Object.assign(document.getElementById("verdict"), { className: `notice ${tone}`, textContent: text, hidden: false });
}

document.getElementById("prove").addEventListener("click", async ({ target }) => {
  const record = await fetchJson(target.dataset.record);
  document.getElementById("proof").hidden = !record;
  if (!record) return showVerdict("error", phrase("record-failed"));
  const { findings, rows, gaps } = check(record);
  const wrong = rows.filter(({ action, expected }) => action.dice.join() !== expected.join());
  const failed = wrong.length > 0 || findings.some(([passed]) => passed === false);
  const places = wrong.map(({ action }) => action.number).join(", ");
  const fault = wrong.length ? `${plural(wrong.length, "roll")} did not come from the seed: action ${places}.` : "See below.";
  if (failed) showVerdict("error", `The proof fails. ${fault}`);
  else if (gaps.length) showVerdict("warning", [...gaps, rows.length ? phrase("others-match") : ""].join(" "));
  else if (rows.length) showVerdict("success", `All ${plural(rows.length, "roll")} match.`);
  else showVerdict("warning", "There is nothing to check yet.");
  document.getElementById("findings").replaceChildren(...findings.map(([passed, text]) =>
    element("li", { textContent: `${passed === null ? "…" : passed ? "✓" : "✗"} ${text}` })));
  document.getElementById("rolls").replaceChildren(...rows.map((row) => {
    const { action, expected } = row;
    const cells = [action.number, record.players[action.seat] ?? "Opening roll", action.dice.join("-"), expected.join("-")];
    const line = element("tr");
    line.append(...[...cells, wrong.includes(row) ? "✗ differs" : "✓"].map((textContent) => element("td", { textContent })));
    return line;
  }));
});
