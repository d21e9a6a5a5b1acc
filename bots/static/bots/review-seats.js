// Each player's figures and worst moves. Choosing a move leads the board to it.

const WORST_SHOWN = 4;
const TAG_STYLES = { doubtful: [], error: ["warning"], blunder: ["error"] };

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const field = (root, name) => root.querySelector(`[data-field="${name}"]`);
const unfolded = new Set(); // Seats whose lists stay open when the checked result replaces the quick one.

function fromTemplate(id, texts) {
  const root = document.getElementById(id).content.firstElementChild.cloneNode(true);
  for (const [name, text] of Object.entries(texts)) field(root, name).textContent = text;
  return root;
}

function moveItem({ number, game, seat, kind, chosen, better, better_steps: steps, error, grade }, name) {
  const item = fromTemplate("review-move", {
    grade: capitalised(grade),
    chosen: `Game ${game + 1}: ${chosen}`,
    lost: error.toFixed(3),
    better: `Better: ${better}`,
  });
  field(item, "grade").classList.add(...TAG_STYLES[grade]);
  const made = kind === "play" ? `${name} played ${chosen}.` : `${name} chose ${chosen}.`;
  const advice = steps.length ? `Better: ${better}, as the arrows show.` : `Better: ${better}.`;
  const cube = kind === "play" ? null : better.replace(" ", "-");
  const detail = { number, seat, steps, cube, text: `${made} ${advice}` };
  item.querySelector("button").addEventListener("click", () => document.dispatchEvent(new CustomEvent("replay:suggest", { detail })));
  return item;
}

function seatSection({ error_rate: rate, level, luck }, seat, marked, name) {
  const counts = Object.keys(TAG_STYLES).map((grade) => [grade, marked.filter((each) => each.grade === grade).length]);
  const section = fromTemplate("review-seat", {
    rate: rate.toFixed(1),
    level: level ? capitalised(level) : "Too few moves",
    luck: `${luck < 0 ? "−" : "+"}${Math.abs(luck).toFixed(2)}`,
    more: `Show all ${marked.length}`,
    ...Object.fromEntries(counts),
  });
  section.querySelector("h3").textContent = name;
  (marked.length ? field(section, "faultless") : section.querySelector("h4")).remove();
  const items = marked.map((decision) => moveItem(decision, name));
  const [list, more] = [section.querySelector("ol"), field(section, "more")];
  list.append(...(unfolded.has(seat) ? items : items.slice(0, WORST_SHOWN)));
  more.hidden = list.children.length === items.length;
  more.addEventListener("click", () => {
    unfolded.add(seat);
    list.append(...items.slice(WORST_SHOWN));
    more.hidden = true;
    items[WORST_SHOWN].querySelector("button").focus();
  });
  return section;
}

export function listSeats({ seats, decisions }, names) {
  const marked = decisions.filter(({ grade }) => grade).sort((a, b) => b.error - a.error);
  const sections = seats.map((summary, seat) => seatSection(summary, seat, marked.filter((each) => each.seat === seat), names[seat]));
  document.getElementById("review-seats").replaceChildren(...sections);
}
