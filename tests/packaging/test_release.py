import subprocess

import yaml

from tests.support.made import ROOT
from tests.support.repository import git, repository

FIRST, SECOND = (f"localhost/ndx@sha256:{digit * 64}" for digit in "12")


def test_a_release_tags_an_action_that_pulls_the_image_and_leaves_the_branch_to_build_it(tmp_path):
    source = repository(tmp_path / "source", {"action.yml": (ROOT / "action.yml").read_text()})

    def release(version, image, clone):
        git(tmp_path, "clone", "--quiet", str(source), clone)
        return subprocess.run([ROOT / ".github/tag-release", version, image], cwd=tmp_path / clone).returncode

    def image_at(ref):
        return yaml.safe_load(git(source, "show", f"{ref}:action.yml"))["runs"]["image"].removeprefix("docker://")

    assert [release("1.0.0", FIRST, "a"), release("1.1.0", SECOND, "b")] == [0, 0]
    assert release("1.0.0", SECOND, "again") and release("1.2", FIRST, "short")
    assert [image_at(ref) for ref in ("v1.0.0", "v1.1.0", "v1", "main")] == [FIRST, SECOND, SECOND, "Dockerfile"]
