// What the viewer says. It stays in its field, and is sent again after a reconnection, until the server has it.

import { bringBoardIntoView } from "../board/board.js";
import { phrase } from "../phrases.js";

const SLOW_MS = 2000;
const form = document.getElementById("say");
const problem = document.getElementById("say-problem");

export function attachChat(connection) {
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    const field = form.elements.text;
    if (field.readOnly) return;
    field.readOnly = true;
    problem.textContent = "";
    const slow = setTimeout(() => (problem.textContent = phrase("chat-unsent")), SLOW_MS);
    const refusal = await connection.say(field.value);
    clearTimeout(slow);
    field.readOnly = false;
    problem.textContent = refusal ?? "";
    if (refusal) return;
    form.reset();
    if (bringBoardIntoView()) field.blur(); // A phone's keyboard would go on covering it.
  });
}
