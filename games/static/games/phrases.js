// Sentences that the server has translated, from templates/games/phrases.html.

export function phrase(name, values = {}) {
  const text = document.getElementById("phrases").content.querySelector(`[data-name="${name}"]`).textContent;
  return text.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}
