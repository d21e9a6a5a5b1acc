// Times in the viewer's zone, and countdowns.

const STYLES = {
  datetime: { dateStyle: "medium", timeStyle: "short" },
  date: { dateStyle: "medium" },
  time: { timeStyle: "short" },
};

export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

// The viewer's clock may be wrong; the page says what the server's read when it was made.
const skew = Date.now() - performance.now() / 2 - Number(document.documentElement.dataset.now) * 1000;
const correction = Math.abs(skew) > 3000 ? skew : 0;

export function showTimes(selector = "time[data-style]") {
  for (const element of document.querySelectorAll(selector)) {
    const moment = new Date(element.dateTime);
    const style = element.dataset.style;
    element.textContent = style === "countdown"
      ? minutesAndSeconds((moment - Date.now() + correction) / 1000)
      : moment.toLocaleString(undefined, STYLES[style]);
  }
}
