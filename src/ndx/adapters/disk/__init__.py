"""The project's files and the cache."""
