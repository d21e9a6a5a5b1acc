// Add enters the names that are shown, so it waits while a change of columns has not been read.

const choices = document.querySelector("#read-again");
const add = document.querySelector("#add-people button");

choices.addEventListener("input", () => {
  if (!add) return;
  add.disabled = true;
  document.querySelector("#read-again-first").hidden = false;
  choices.querySelector("button").classList.add("primary");
});
