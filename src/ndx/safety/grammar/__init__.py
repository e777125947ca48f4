"""The pure grammar: goes through a top-level statement without running it, into the project's functions too.

It is closed. What has no rule here or in `library` is unknown work, so a new spelling costs a fix and breaks nothing.
"""
