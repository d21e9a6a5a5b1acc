// The event form: only the fields that apply, what follows from them, and the start in local time.

const form = document.getElementById("event-form");
const traits = JSON.parse(document.getElementById("traits").textContent);

// Once an event has started its form no longer has these fields.
const entered = (name) => form.elements[name]?.value ?? traits.current[name];
const preset = () => traits.presets[entered("preset")];
const chosen = (name) => (name === "format" && preset()?.format) || entered(name);

function help(name, text, isProblem = false) {
  const line = document.getElementById(`id_${name}_helptext`);
  if (!line) return;
  line.textContent = text;
  line.classList.toggle("errorlist", isProblem);
}

function applies(name) {
  const format = traits.formats[chosen("format")];
  const online = chosen("venue") === "online";
  const pool = [...form.querySelectorAll("[name=variant_pool]")];
  const ticked = pool.filter((box) => box.checked);
  const keys = format.changes ? (ticked.length ? ticked : pool).map((box) => box.value) : [chosen("variant")];
  const games = keys.map((key) => traits.variants[key]);
  if (traits.formatOptions.includes(name) && !format.options.includes(name)) return false;
  if (traits.onlineOnly.includes(name) && !online) return false;
  if (traits.pacingOptions.includes(name) && !traits.pacings[chosen("pacing")].includes(name)) return false;
  if (traits.inPersonOnly.includes(name)) return !online;
  if (traits.clockOnly.includes(name)) return online && chosen("timer") === "clock";
  if (name.startsWith("house_")) return games.some((game) => game.house.includes(name.slice("house_".length)));
  return {
    variant: !format.changes,
    match_points: !format.changes,
    format: !preset(),
    qualifiers: Boolean(preset()?.suggests.qualifiers),
    timed_minutes: games.some((game) => game.timed),
    cube: !format.changes && games[0].cube,
    start_when_full: Boolean(chosen("entry_cap")),
    check_in_minutes: !form.elements.starts_at || Boolean(chosen("starts_at")),
  }[name] ?? true;
}

const placesHelp = document.getElementById("id_qualifiers_helptext")?.textContent;
let latestQuestion = 0;
async function showForecast() {
  const players = document.getElementById("players");
  if (!players) return;
  const question = ++latestQuestion;
  const query = new URLSearchParams({ players: players.value, format: chosen("format") });
  for (const name of ["preset", "qualifiers", "variant", "match_points", "rounds", "groups", "meetings", "lives"]) {
    query.set(name, (applies(name) && chosen(name)) || "");
  }
  const answer = await fetch(`${form.dataset.forecast}?${query}`).then((response) => response.json(), () => null);
  if (!answer || question !== latestQuestion) return;
  form.elements.match_points.placeholder = answer.default;
  help("match_points", answer.problem || answer.points, Boolean(answer.problem));
  help("qualifiers", `${answer.qualifiers} ${placesHelp}`);
  document.getElementById("forecast").value = answer.field;
}

function refresh() {
  for (const field of form.querySelectorAll("[data-field]")) {
    field.hidden = !applies(field.dataset.field) && !field.querySelector("ul.errorlist");
  }
  help("format", traits.formats[chosen("format")].summary);
  help("variant", traits.variants[chosen("variant")].summary);
  showForecast();
}

function suggest(values) {
  for (const [name, value] of Object.entries(values)) {
    form.elements[name][typeof value === "boolean" ? "checked" : "value"] = value;
  }
}

// The server speaks UTC; the field speaks the director's own time zone.
function useLocalTime(field) {
  const given = field.getAttribute("value");
  const moment = new Date(given?.endsWith("Z") ? given : `${given}Z`);
  if (!Number.isNaN(moment.getTime())) {
    field.value = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
  form.addEventListener("formdata", ({ formData }) => {
    const local = new Date(field.value);
    if (!Number.isNaN(local.getTime())) formData.set(field.name, local.toISOString());
  });
}

if (form.elements.starts_at) useLocalTime(form.elements.starts_at);
for (const error of form.querySelectorAll("details ul.errorlist")) error.closest("details").open = true;
// A browser cannot point at a faulty field inside a closed section.
form.addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);
form.addEventListener("input", ({ target }) => {
  if (target.name === "preset") suggest(preset()?.suggests ?? {});
  refresh();
});
refresh();
