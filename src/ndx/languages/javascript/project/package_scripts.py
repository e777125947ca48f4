"""Whether a script of `package.json` can serve as a check, going by all that it starts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ndx.languages.javascript.project.files import join
from ndx.languages.javascript.project.packages import Package
from ndx.languages.tasks.task import DeclaredTask, Invocation, invocations
from ndx.model.snapshot import Snapshot

_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_STARTS_SCRIPTS = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|bun)[ :]|node --run |run-[sp] |npm-run-all2? |turbo |lerna |nx |nr )([^;&|\n]*)"
)
_IN_WORKSPACES = re.compile(r"\b(turbo|lerna|nx|workspaces?|recursive|filter)\b| -(r|F|w|ws)\b")
_SHELL_SCRIPT = re.compile(r"[\w./-]+\.(?:sh|bash)\b")
# A placeholder, a script that never ends, and one that edits the files.
_NO_CHECK = re.compile(
    r"no test specified|--watch(?:All)?(?![\w=-])|\bvitest (?:watch|dev)\b|--(?:fix|write|apply)(?![\w=-])"
    r"|--update-?[sS]napshots?\b|\b(?:jest|vitest)\b[^;&|\n]* (?:-u|--update)(?![\w-])"
)
_REACHES_OUT = re.compile(
    r"""(?<![\w./-])(?:
        publish | deploy | (?:git|docker)\ push | (?:npm|pnpm|yarn)\ version
      | semantic-release | release-it | gh-pages | vercel | surge | codecov | coveralls | chromatic | percy
      | op\ run | doppler | infisical | dotenv-vault | aws | gcloud | kubectl | terraform | ssh | scp
    )(?![\w./-])
    | \$\{?\w*(?:TOKEN|SECRET|PASSWORD|API_?KEY)""",
    re.VERBOSE,
)
_BROWSER = re.compile(r"\b(playwright test|cypress|karma|wdio|testcafe|nightwatch)\b")


@dataclass(frozen=True)
class PackageScripts:
    package: Package
    others: Sequence[Package]  # those that a workspace's script may reach
    snapshot: Snapshot

    def fit(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name in self.package.scripts and self._is_fit(name)]

    def needs_browser(self, name: str) -> bool:
        return any(map(_BROWSER.search, self._texts(self.package, name, set())))

    def invocations(self, name: str) -> list[Invocation]:
        return [call for text in self._texts(self.package, name, set()) for call in invocations(text)]

    def called_by(self, call: Invocation) -> str:
        """The script that this command runs, if any."""
        words = [word for word in call.arguments if not word.startswith("-")]
        if call.program not in _MANAGERS or (call.program, words[:1]) == ("bun", ["test"]):
            return ""
        name = next((word for word in words if word not in ("run", "run-script")), "")
        return name if name in self.package.scripts else ""

    def builds_before_tests(self, task: DeclaredTask) -> bool:
        names = [self.called_by(call) for call in task.invocations]
        return "build" in names and any("test" in name for name in names[names.index("build") :])

    def _is_fit(self, name: str) -> bool:
        texts = list(self._texts(self.package, name, set()))
        return not any(_NO_CHECK.search(text) or _REACHES_OUT.search(text) for text in texts)

    def _texts(self, package: Package, name: str, seen: set[tuple[str, str]]) -> Iterator[str]:
        """Of the script, of its hooks, and of the scripts and shell files that they start."""
        for each in (f"pre{name}", name, f"post{name}"):
            if each not in package.scripts or (package.folder, each) in seen:
                continue
            seen.add((package.folder, each))
            line = package.scripts[each]
            files = (join(package.folder, path) for path in _SHELL_SCRIPT.findall(line))
            for text in (
                line,
                *(re.sub(r"(?m)^\s*#.*", "", self.snapshot.text(f)) for f in files if f in self.snapshot),
            ):
                if package is self.package or "no test specified" not in text:
                    yield text
                for owner, started in self._started(package, text):
                    yield from self._texts(owner, started, seen)

    def _started(self, package: Package, text: str) -> Iterator[tuple[Package, str]]:
        for call in _STARTS_SCRIPTS.finditer(text):
            patterns = [word.rpartition("npm:")[2] for word in re.findall(r"[\w:.*-]+", call[1]) if word.strip("*")]
            for owner in {package, *self.others} if _IN_WORKSPACES.search(call[0]) else [package]:
                yield from ((owner, name) for name in owner.scripts if any(fnmatchcase(name, p) for p in patterns))


def is_test_runner(call: Invocation) -> bool:
    """Whether it runs tests once, and does nothing else."""
    is_known = (
        call.program in ("jest", "vitest", "mocha", "ava", "tap", "uvu", "jasmine")
        or (call.program == "node" and "--test" in call.arguments)
        or (call.program, call.arguments[:1]) == ("bun", ("test",))
    )
    return is_known and call.is_literal and not _NO_CHECK.search(" ".join(call.words))
