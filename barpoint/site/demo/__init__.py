"""The made-up club and events of `--demo`."""
