// Heads each day of a list of events. Only the browser knows the viewer's time zone.

const DAY = { weekday: "long", day: "numeric", month: "long" };

function dayName(moment) {
  const today = new Date();
  const midnight = (date) => new Date(date).setHours(0, 0, 0, 0);
  const away = Math.round((midnight(moment) - midnight(today)) / 86_400_000);
  const date = moment.toLocaleDateString(undefined, moment.getFullYear() === today.getFullYear() ? DAY : { ...DAY, year: "numeric" });
  return Math.abs(away) > 1 ? date : `${new Intl.RelativeTimeFormat(undefined, { numeric: "auto" }).format(away, "day")} · ${date}`;
}

function headDays() {
  for (const list of document.querySelectorAll("[data-by-day]")) {
    for (const old of list.querySelectorAll("[data-day]")) old.remove();
    let last = "";
    for (const item of list.querySelectorAll("[data-starts]")) {
      const day = dayName(new Date(item.dataset.starts));
      if (day === last) continue;
      last = day;
      const heading = document.createElement("li");
      heading.dataset.day = "";
      heading.append(Object.assign(document.createElement("h3"), { textContent: day[0].toLocaleUpperCase() + day.slice(1), style: "margin: .4rem 0 0" }));
      item.before(heading);
    }
  }
}

headDays();
document.addEventListener("live", headDays);
