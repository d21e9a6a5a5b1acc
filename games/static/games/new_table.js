// Shows only the options that the choices so far leave open.
// A hidden field is neither checked nor sent. It is not disabled, since the browser would not restore it after Back.

const form = document.getElementById("new-table");
const traits = JSON.parse(document.getElementById("traits").textContent);

function refresh() {
  const { opponent, ranked, variant, length } = Object.fromEntries(
    ["opponent", "ranked", "variant", "length"].map((name) => [name, form.elements.namedItem(name)]));
  const chosen = traits[variant.value];
  const needed = {
    level: opponent.value === "computer",
    length: !chosen.fixedLength,
    cube: chosen.cube && length.value > 1,
    timer: !chosen.ownTimer,
    minutes: chosen.timed,
  };
  for (const field of form.querySelectorAll("[data-field]")) {
    const name = field.dataset.field;
    if (name === "opponent" || name === "ranked") continue;
    const relevant = name.startsWith("house:") ? name.startsWith(`house:${variant.value}:`) : needed[name] ?? true;
    field.hidden = field.querySelector("input, select").readOnly = ranked.checked || !relevant;
  }
  document.getElementById("summary").textContent = ranked.checked ? "" : chosen.summary;
}

form.addEventListener("formdata", ({ formData }) => {
  for (const field of form.querySelectorAll("[data-field][hidden]")) formData.delete(field.dataset.field);
});
form.addEventListener("input", refresh);
// After Back, the browser puts the earlier choices into the form without an "input" event.
addEventListener("pageshow", refresh);
form.querySelector('[data-field="variant"]').append(document.getElementById("summary"));
refresh();
