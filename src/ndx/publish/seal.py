"""Tells our commits from everyone else's. The author cannot: other workflows commit under the same name.

The last line of our messages is a digest of the commit's tree, parent and text. It stops matching when the commit, or
one under it, is amended or rebased, and it works for a branch that never got a pull request to hold a record.
"""

import hashlib

from ndx.model.hosting import HostedCommit


def sealed(message: str, tree: str, parent: str) -> str:
    digest = hashlib.sha256("\0".join([tree, parent, message.strip()]).encode(errors="replace")).hexdigest()
    return f"{message.strip()}\nNdx-Seal: {digest[:16]}\n"


def is_sealed(commit: HostedCommit) -> bool:
    message = commit.message.strip()
    return sealed(message.rpartition("\n")[0], commit.tree, " ".join(commit.parents)).strip() == message
