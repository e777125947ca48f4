"""Deleting unused code, and all that was there only for it."""
