"""Makes commits, under the user's name and signature where there are any."""

from pathlib import Path

from ndx.adapters.git.checkout.repository import Repository, require_git
from ndx.model.checkout import Identity
from ndx.model.progress import Progress

OWN_IDENTITY = Identity("ndx", "ndx@localhost")
_SIGNING_SECONDS = 60


class Committer:
    def __init__(self, identity: Identity | None, progress: Progress) -> None:
        self._identity = identity
        self._progress = progress
        self._signing_failed = False

    def create(self, repository: Repository, tree: str, parent: str, message: str, may_sign: bool) -> str:
        """No branch points at the commit yet."""
        arguments, env = ("commit-tree", tree, "-p", parent), self._names(repository)
        text = message.encode(errors="replace")
        may_sign = may_sign and not self._signing_failed
        if may_sign and repository.attempt("config", "--bool", "commit.gpgSign").tail() == "true":
            signed = repository.attempt(*arguments, "-S", stdin=text, env=env, seconds=_SIGNING_SECONDS)
            if signed.ok:
                return signed.stdout.decode().strip()
            self._signing_failed = True
            self._progress(f"The commits are not signed, since git could not sign them: {signed.tail(1)}")
        return repository.run(*arguments, "--no-gpg-sign", stdin=text, env=env)

    def _names(self, repository: Repository) -> dict[str, str]:
        env = {}
        for role in ("AUTHOR", "COMMITTER"):
            if self._identity or not repository.attempt("var", f"GIT_{role}_IDENT").ok:
                env[f"GIT_{role}_NAME"], env[f"GIT_{role}_EMAIL"] = self._identity or OWN_IDENTITY
        return env


def start_repository(folder: Path) -> None:
    """A new one, with the folder's files in its first commit."""
    require_git()
    repository = Repository(folder, folder / ".git")
    repository.run("init", "--quiet")
    for setting, value in (("user.name", OWN_IDENTITY.name), ("user.email", OWN_IDENTITY.email)):
        repository.run("config", setting, value)
    repository.run("config", "commit.gpgSign", "false")
    repository.run("add", "--all", "--force")
    repository.run("commit", "--quiet", "--message", "Start")
