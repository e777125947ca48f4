"""Runs in the project's Python, from a copy named `ndx_watcher`. That may be as old as 3.8, and has nothing of ours."""
