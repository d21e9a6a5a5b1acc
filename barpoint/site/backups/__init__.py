"""Making, keeping and restoring backups. docs/keeping/backups.md describes them to the keeper."""
