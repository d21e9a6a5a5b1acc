// A stage's form: only the fields that apply to its format and to how it takes its players.

const form = document.querySelector("[data-field=takes]").closest("form");

function refresh() {
  const { format, takes } = form.elements;
  for (const input of form.querySelectorAll("[data-formats], [data-takes]")) {
    const { formats, takes: needed } = input.dataset;
    const ownOption = takes.value !== "losers" && formats?.split(" ").includes(format.value);
    input.closest("[data-field]").hidden = !(ownOption || needed === takes.value);
  }
}

form.addEventListener("input", refresh);
refresh();
