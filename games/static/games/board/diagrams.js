import { Board } from "./board.js";

for (const container of document.querySelectorAll("[data-diagram]")) {
  const { position, arrows } = JSON.parse(container.querySelector("script").textContent);
  new Board(container).show(position, { arrows: { seat: 0, steps: arrows } });
}
