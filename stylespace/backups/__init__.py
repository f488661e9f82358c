"""The whole shop in one file. docs/backups.md gives the format."""
