"""The project's commands, as child processes."""
