"""Where a run's fixes go."""

import hashlib
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class PublishingTarget:
    branch: str
    base: str
    folder: str  # from the repository's root
    repository_url: str
    labels: tuple[str, ...] = ()
    reviewers: tuple[str, ...] = ()
    draft: bool = False
    sign: bool = False


def branch_for(folder: str, stem: str) -> str:
    """A branch of its own for each folder. No slash is added: git cannot hold both `a` and `a/b`."""
    if folder == ".":
        return stem
    slug = re.sub(r"[^A-Za-z0-9_/-]", "-", folder)
    if slug != folder or re.search("--|-/|/-", folder):
        slug += "-" + hashlib.sha256(folder.encode(errors="replace")).hexdigest()[:6]
    return f"{stem}-{slug.replace('/', '--')}"
