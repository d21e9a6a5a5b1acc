"""Making, keeping and restoring backups. docs/backups.md describes them to the keeper."""
