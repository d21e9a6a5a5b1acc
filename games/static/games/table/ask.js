// A question with buttons. It stays open until it is answered, or until `applies()` stops being true.

import { ignorePressesBriefly } from "../../barpoint/presses.js";
import { bringBoardIntoView } from "../board/board.js";

const dialog = document.getElementById("question");
let stillApplies = () => true;

// Resolves to the index of the answer, or null for Cancel. The focus starts on Cancel, unless the answers are harmless.
export function ask({ question, answers, cancel = "Cancel", harmless = false, applies }) {
  stillApplies = applies;
  dialog.querySelector("p").textContent = question;
  const buttons = [...answers, cancel].map((answer, index) =>
    Object.assign(document.createElement("button"), { textContent: answer, value: index < answers.length ? index : "" }));
  buttons.at(-1).className = "quiet";
  buttons.at(harmless ? 0 : -1).autofocus = true;
  buttons.forEach(ignorePressesBriefly);
  dialog.querySelector("form").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      bringBoardIntoView(); // On a phone, Resign and Leave are below it.
      resolve(dialog.returnValue === "" ? null : Number(dialog.returnValue));
    };
  });
}

export function withdrawOutdatedQuestion() {
  if (dialog.open && !stillApplies()) dialog.close("");
}
