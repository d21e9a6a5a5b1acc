// For a form that shows its own refusal beside itself.

import { parsePage } from "./forms/post.js";

// Why a submission that was sent in place did nothing, or "" if it was done.
export function problemIn({ outcome, notices = [], reason }) {
  if (outcome === "logged-out") return "You are no longer logged in.";
  if (outcome !== "done") return reason || "This was not sent. What you typed is still here, and trying again is safe.";
  return notices.filter(({ level }) => level === "error").map(({ html }) => parsePage(html).body.textContent).join(" ");
}
