"""Notices: what people are told, and the ways by which it reaches them. See docs/playing/notices.md."""
