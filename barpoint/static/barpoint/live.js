// Keeps each [data-live] element equal to the server's rendering, leaving alone what the viewer is doing.
// After every change the element fires a bubbling "live" event.

import { guardingPresses } from "./forms/replaced.js";
import { connect } from "./socket.js";

export function keepLive(root) {
  let lines = [];
  connect(root.dataset.live, {
    keepsPage: true,
    onRefused: (status) => root.classList.toggle("logged-out", status === 403),
    onOnline: (online) => root.classList.toggle("offline", !online),
    onMessage(message) {
      if (message.type !== "patch") return;
      lines = message.parts.flatMap((part) =>
        typeof part === "string" ? [part] : lines.slice(part[0], part[0] + part[1]));
      const fresh = document.createElement("template");
      fresh.innerHTML = lines.join("\n");
      update(root, fresh.content);
    },
  });
}

// Takes the live parts from a newer copy of this page, without waiting for their sockets.
export function updateFrom(page) {
  for (const root of document.querySelectorAll("[data-live]")) {
    const model = page.querySelector(`[data-live="${root.dataset.live}"]`);
    if (model) update(root, model);
  }
}

function update(root, model) {
  guardingPresses(root, () => {
    morphChildren(root, model);
    root.dispatchEvent(new CustomEvent("live", { bubbles: true }));
  });
}

// Elements with an id are followed as they move; the rest are matched by position.
function morphChildren(parent, model) {
  const byId = new Map([...parent.children].filter(idOf).map((child) => [idOf(child), child]));
  const wanted = [...model.childNodes];
  const staying = new Set(wanted.map(idOf));
  for (const [id, child] of byId) if (!staying.has(id)) child.remove();
  let cursor = parent.firstChild;
  for (const node of wanted) {
    const twin = idOf(node) ? byId.get(idOf(node)) : cursor && !idOf(cursor) && cursor;
    if (twin && twin.nodeName === node.nodeName) {
      if (twin === cursor) cursor = cursor.nextSibling;
      else parent.insertBefore(twin, cursor);
      morph(twin, node);
    } else {
      parent.insertBefore(node, cursor);
    }
  }
  while (cursor) {
    const next = cursor.nextSibling;
    cursor.remove();
    cursor = next;
  }
}

// Not `node.id`, which in a form can be a field of that name.
const idOf = (node) => node.getAttribute?.("id");

function morph(node, model) {
  if (node.isEqualNode(model)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = model.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (name === "open" || name === "aria-disabled" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  morphChildren(node, model);
}
