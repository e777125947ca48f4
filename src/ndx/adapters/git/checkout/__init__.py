"""Patches are tried in a private checkout. The user's own gets a branch, and at the end a `git switch`."""
