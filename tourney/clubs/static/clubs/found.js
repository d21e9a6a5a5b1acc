// A new club is most likely in its founder's own time zone.

const zones = document.querySelector("#new-club:not([data-posted]) [name=time_zone]");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === own)) zones.value = own;
