"""Someone who edits, stages, commits and switches branches, and remembers every byte that they expect."""

import io
import subprocess
import tarfile

from tests.support.repository import files_on_disk, git

MARK = "# Mine"


class Person:
    def __init__(self, root, generator):
        self.root, self.random = root, generator
        self.start = git(root, "rev-parse", "HEAD")
        self.disk = files_on_disk(root)
        self.staged = {path: self.disk[path] for path in git(root, "ls-files").splitlines()}
        self.branch, self.branches = "main", {"main": dict(self.staged)}
        self.commits = {}

    def work(self):
        self.random.choice([self.edit, self.edit, self.create, self.stage, self.commit, self.switch])()
        assert files_on_disk(self.root) == self.disk

    def edit(self):
        self._save(self.random.choice(sorted(self.staged)))

    def create(self):
        self._save(f"shop/draft_{self.random.randrange(10**9)}.py")

    def stage(self):
        path = self.random.choice(sorted(self.disk))
        git(self.root, "add", path)
        self.staged[path] = self.disk[path]

    def commit(self):
        """What is staged, or all."""
        options = self.random.choice([(), ("--all",)])
        if options:
            self.staged = {path: self.disk[path] for path in self.staged}
        self._commit(*options)

    def switch(self):
        """They leave a draft lying about, so that the checkout never looks as it did at the start."""
        self.create()
        self.staged = {path: self.disk[path] for path in self.staged}
        self._commit("--all")
        self.branch = self.random.choice(["main", "one", "two"])
        git(self.root, "switch", "--quiet", *([] if self.branch in self.branches else ["--create"]), self.branch)
        untracked = {path: body for path, body in self.disk.items() if path not in self.staged}
        self.staged = dict(self.branches.setdefault(self.branch, self.staged))
        self.disk = untracked | self.staged

    def check(self):
        assert files_on_disk(self.root) == self.disk
        assert git(self.root, "branch", "--show-current") == self.branch
        assert self._files_of(git(self.root, "write-tree")) == self.staged
        assert set(git(self.root, "rev-list", *self.branches, f"^{self.start}").split()) == self.commits.keys()
        for commit, files in self.commits.items():
            assert self._files_of(commit) == files

    def _save(self, path):
        self.disk[path] = self.disk.get(path, b"") + f"{MARK} {self.random.random()}\n".encode()
        (self.root / path).write_bytes(self.disk[path])

    def _commit(self, *options):
        git(self.root, "commit", "--quiet", "--allow-empty", "--message", f"Mine {len(self.commits)}", *options)
        self.branches[self.branch] = self.commits[git(self.root, "rev-parse", "HEAD")] = dict(self.staged)

    def _files_of(self, tree):
        archive = subprocess.run(["git", "archive", tree], cwd=self.root, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            return {file.name: files.extractfile(file).read() for file in files if file.isfile()}
