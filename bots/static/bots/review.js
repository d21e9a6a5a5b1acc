// The review beside a replay: asks for it, follows its progress, and leads the board to what it found.

const WORST_SHOWN = 8;
const SMALLEST_ERROR = 0.02;
const [WIDTH, HEIGHT] = [360, 120];

const $ = (id) => document.getElementById(id);
const panel = $("review");
const names = JSON.parse($("review-names").textContent);
const element = (name, properties) => Object.assign(document.createElement(name), properties);

async function refresh(method = "GET") {
  const headers = { "X-CSRFToken": document.querySelector('meta[name="csrf-token"]').content };
  const response = await fetch(panel.dataset.url, { method, headers }).catch(() => null);
  if (!response || response.status >= 500) return setTimeout(() => refresh(method), 2000);
  const { status, progress, result, detail } = await response.json();
  const problem = detail ?? result?.unavailable;
  Object.assign($("review-problem"), { textContent: problem, hidden: !problem });
  if (detail) return;
  for (const part of panel.querySelectorAll("[data-status]")) part.hidden = Boolean(problem) || part.dataset.status !== status;
  panel.querySelector("progress").value = progress;
  if (status === "running") setTimeout(refresh, 700);
  if (status === "done" && !problem) {
    drawChances(result.decisions);
    listSeats(result.seats);
    listWorst(result.decisions);
  }
}

function drawChances(decisions) {
  const chart = $("chances");
  const x = (index) => ((index + 1) * WIDTH) / Math.max(decisions.length, 1);
  const add = (className, d) => {
    const path = chart.appendChild(document.createElementNS(chart.namespaceURI, "path"));
    path.setAttribute("class", className);
    path.setAttribute("d", d);
    return path;
  };
  const line = decisions.map(({ chance }, index) => `L${x(index)} ${HEIGHT * (1 - chance)}`).join("");
  add("area", `M0 ${HEIGHT}V${HEIGHT / 2}${line}V${HEIGHT}z`);
  const newGames = decisions.flatMap(({ game }, index) => (game > decisions[index - 1]?.game ? `M${x(index - 0.5)} 0V${HEIGHT}` : []));
  add("rule", `M0 ${HEIGHT / 2}H${WIDTH}${newGames.join("")}`);
  const cursor = add("cursor", `M0 0V${HEIGHT}`);
  const follow = (shown) => cursor.setAttribute("transform", `translate(${x(decisions.findLastIndex(({ number }) => number <= shown))})`);
  follow(Number(location.hash.slice(1)));
  document.addEventListener("replay:shown", ({ detail }) => follow(detail));
  chart.addEventListener("click", ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    const decision = decisions[Math.floor(((clientX - left) / width) * decisions.length)];
    if (decision) location.hash = decision.number;
  });
}

function listSeats(seats) {
  $("review-seats").replaceChildren(...seats.map(({ error_rate, luck }, seat) => {
    const row = element("tr");
    const figures = [error_rate.toFixed(1), `${luck < 0 ? "−" : "+"}${Math.abs(luck).toFixed(2)}`];
    row.append(element("th", { textContent: names[seat], scope: "row" }));
    row.append(...figures.map((textContent) => element("td", { textContent, className: "number" })));
    return row;
  }));
}

function listWorst(decisions) {
  const worst = decisions.filter(({ error }) => error >= SMALLEST_ERROR).sort((a, b) => b.error - a.error);
  $("worst").replaceChildren(...worst.slice(0, WORST_SHOWN).map((decision) => {
    const { number, game, seat, kind, chosen, better, better_steps: steps, error } = decision;
    const made = `${names[seat]} ${kind === "play" ? "played" : "chose"} ${chosen}`;
    const button = element("button");
    button.append(element("b", { textContent: `−${error.toFixed(3)}` }), `Game ${game + 1}: ${made}`);
    button.append(element("span", { textContent: `Better: ${better}` }));
    const detail = { number, seat, steps, text: `${made}. Better: ${better}${steps.length ? ", as the arrows show" : ""}.` };
    button.addEventListener("click", () => document.dispatchEvent(new CustomEvent("replay:suggest", { detail })));
    const item = element("li");
    item.append(button);
    return item;
  }));
  if (!worst.length) $("worst").append(element("li", { textContent: "Neither player made a mistake worth naming." }));
}

$("start-review")?.addEventListener("click", () => refresh("POST"));
refresh();
