// A blocking script in the head, for what must be in place before the first paint and the first tap.

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";

document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
});

// A live part is rendered once for everyone, so its forms get their viewer's token here.
document.addEventListener("formdata", (event) => {
  if (event.target.getAttribute("method")?.toLowerCase() === "post") {
    event.formData.set("csrfmiddlewaretoken", document.querySelector('meta[name="csrf-token"]').content);
  }
}, true);
