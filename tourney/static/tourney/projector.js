// Nobody touches a projector, so a long page turns itself, a screen at a time.

const SECONDS_A_SCREEN = 12;

setInterval(() => {
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 4;
  scrollTo({ top: atEnd ? 0 : scrollY + 0.85 * innerHeight, behavior: "smooth" });
}, SECONDS_A_SCREEN * 1000);
