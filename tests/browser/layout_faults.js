// What is wrong with the layout of this page at its present size, as a list of sentences.
() => {
  const CONTROLS = "button, .button, summary, select, textarea, input:not([type=hidden]), label:has(input)";
  const SLACK = 2;
  // A longer run of letters may have to break.
  const WORDS = /(?<![^\s-])\p{Script=Latin}{2,17}(?![^\s,.-])/gu;
  const faults = [];
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const kindOf = (element) => [element.localName, ...element.classList].join(".");
  const nameOf = (element) => `${kindOf(element)} "${element.textContent.trim().replace(/\s+/g, " ").slice(0, 30)}"`;
  const lineage = (element) => (element && element !== document.body ? [element, ...lineage(element.parentElement)] : []);
  const common = (a, b) => ({
    left: Math.max(a.left, b.left), right: Math.min(a.right, b.right), top: Math.max(a.top, b.top), bottom: Math.min(a.bottom, b.bottom),
  });
  const hasArea = (box) => box.right - box.left > SLACK && box.bottom - box.top > SLACK;
  const wraps = (range) => new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;

  // A box as far as its ancestors let it be seen. A layer is something put over the page on purpose.
  function place(element, box) {
    let layer = null;
    for (const ancestor of lineage(element)) {
      const { overflowX, position, zIndex } = getComputedStyle(ancestor);
      if (overflowX !== "visible") box = common(box, ancestor.getBoundingClientRect());
      if (["fixed", "sticky"].includes(position) || zIndex !== "auto") layer ??= ancestor;
    }
    return { element, box, layer };
  }

  const lines = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: element } = texts.currentNode;
    if (!data.trim() || element.closest("svg, select, textarea") || !isShown(element)) continue;
    const range = document.createRange();
    range.selectNodeContents(texts.currentNode);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // A font's box is taller than its letters.
      const letters = { left, right, top: top + height / 4, bottom: bottom - height / 4 };
      lines.push({ ...place(element, letters), letters });
    }
    if (!wraps(range) || !hasArea(lines.at(-1).box) || element.closest("code")) continue;
    for (const { 0: word, index } of data.matchAll(WORDS)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (wraps(range)) faults.push(`a word is broken in ${lineage(element).slice(0, 2).map(kindOf).join(" < ")}`);
    }
  }
  const controls = [...document.querySelectorAll(CONTROLS)].filter(isShown).flatMap((element) =>
    [...element.getClientRects()].map((box) => place(element, box)));
  const seen = [...lines, ...controls].filter(({ box }) => hasArea(box)).sort((a, b) => a.box.top - b.box.top);

  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) {
    const widest = seen.findLast(({ box }) => box.right > clientWidth);
    faults.push(`sideways scroll${widest ? `, from ${nameOf(widest.element)}` : ""}`);
  }

  for (const strip of [...document.querySelectorAll("nav, .masthead, .scroll:has(.season-table)")].filter(isShown)) {
    if (strip.scrollWidth > strip.clientWidth + SLACK) faults.push(`clipped ${nameOf(strip)}`);
  }

  for (const { element, letters } of lines) {
    const control = element.closest(CONTROLS);
    if (!control || element.closest(".visually-hidden")) continue;
    const frames = lineage(element).filter((ancestor) =>
      ancestor === control || (control.contains(ancestor) && getComputedStyle(ancestor).overflowX !== "visible"));
    const isOutside = (frame) =>
      Math.max(frame.left - letters.left, letters.right - frame.right, frame.top - letters.top, letters.bottom - frame.bottom) > SLACK;
    if (frames.some((frame) => isOutside(frame.getBoundingClientRect()))) faults.push(`cut text on ${nameOf(control)}`);
  }

  seen.forEach((a, index) => {
    for (let next = index + 1; next < seen.length && seen[next].box.top < a.box.bottom; next++) {
      const b = seen[next];
      const isNested = a.element.contains(b.element) || b.element.contains(a.element);
      if (!isNested && a.layer === b.layer && hasArea(common(a.box, b.box))) faults.push(`${nameOf(a.element)} overlaps ${nameOf(b.element)}`);
    }
  });
  return [...new Set(faults)];
}
