// A question with buttons. Resolves to the index of the answer, or null for Cancel.

export function ask(question, answers, cancel = "Cancel") {
  const dialog = document.getElementById("question");
  dialog.querySelector("p").textContent = question;
  const buttons = [...answers, cancel].map((answer, index) =>
    Object.assign(document.createElement("button"), { textContent: answer, value: index < answers.length ? index : "" }));
  buttons.at(-1).className = "quiet";
  dialog.querySelector("form").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "" ? null : Number(dialog.returnValue));
  });
}

export const withdrawQuestion = () => document.getElementById("question").close("");
