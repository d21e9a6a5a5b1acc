// A live form gets its CSRF token and its confirmation from site.js, which runs after the page is shown.
// On a slow network a tap can come first, so it is held until then. This script blocks, to be in time.
{
  const hold = (event) => {
    event.preventDefault();
    event.stopPropagation();
    addEventListener("DOMContentLoaded", () => event.target.requestSubmit(event.submitter));
  };
  addEventListener("submit", hold, true);
  addEventListener("DOMContentLoaded", () => removeEventListener("submit", hold, true));
}
