// Times in the viewer's zone, and countdowns.

const STYLES = {
  datetime: { dateStyle: "medium", timeStyle: "short" },
  weekday: { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" },
  date: { dateStyle: "medium" },
};

export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

// The viewer's clock may be wrong; the page says what the server's read when it was made.
const skew = Date.now() - performance.now() / 2 - Number(document.documentElement.dataset.now) * 1000;
const correction = Math.abs(skew) > 3000 ? skew : 0;

const [HOUR, DAY] = [3600, 86_400];
const secondsTo = (moment) => (moment - Date.now() + correction) / 1000;

// Such as "in 3 days", "in 2 h 10 min" or "in 45 s".
function until(moment) {
  const seconds = secondsTo(moment);
  if (seconds <= 0) return "any moment";
  if (seconds < 60) return `in ${Math.ceil(seconds)} s`;
  if (seconds >= 2 * DAY) return `in ${Math.round(seconds / DAY)} days`;
  const [hours, minutes] = [Math.floor(seconds / HOUR), Math.floor((seconds % HOUR) / 60)];
  return ["in", hours && `${hours} h`, hours < 6 && minutes && `${minutes} min`].filter(Boolean).join(" ");
}

// No more than tells it from other days: a weekday and a time within the week, and otherwise a date.
function soon(moment) {
  const isThisWeek = secondsTo(moment) < 6 * DAY;
  return moment.toLocaleString(undefined, isThisWeek ? { weekday: "short", hour: "numeric", minute: "2-digit" } : { day: "numeric", month: "short" });
}

// The time, with its date unless that is the given day. Only the viewer's browser knows where days end.
export function time(moment, day = new Date(Date.now() - correction)) {
  return moment.toLocaleString(undefined, moment.toDateString() === day.toDateString() ? { hour: "numeric", minute: "2-digit" } : STYLES.weekday);
}

const WORDINGS = { until, soon, time, countdown: (moment) => minutesAndSeconds(secondsTo(moment)) };

export function showTimes(selector = "time[data-style]") {
  for (const element of document.querySelectorAll(selector)) {
    const moment = new Date(element.dateTime);
    const style = element.dataset.style;
    element.textContent = WORDINGS[style]?.(moment) ?? moment.toLocaleString(undefined, STYLES[style]);
  }
}
