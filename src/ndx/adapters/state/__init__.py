"""The files that people and other tools write: the config, the PRD, the acknowledgments, findings."""
