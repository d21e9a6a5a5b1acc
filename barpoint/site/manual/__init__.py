"""The players' and directors' parts of the manual, served from the Markdown files in docs/."""
