import time

import pytest

from ndx.wiring.scanning import scan_directory
from tests.support.command import ndx_json
from tests.support.repository import commit, git
from tests.support.scans import program

RUN = "def run():\n    return 1\n"
SPARE = "\n\ndef spare():\n    return 2\n"
CALLS_RUN = program("from shop.work import run", "run()")
CALLS_BOTH = program("from shop.work import run, spare", "run(), spare()")
START = {"main.py": CALLS_RUN, "shop/__init__.py": "", "shop/work.py": RUN + SPARE}
PUBLISHED = {"pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n[project.scripts]\nshop = "shop.cli:main"\n'}


@pytest.fixture
def days_ago(tmp_path, monkeypatch):
    git(tmp_path, "init", "--quiet")

    def committed(days, files):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) - days * 86400 - 60} +0000")
        return commit(tmp_path, files)[:7]

    return committed


def unused(root):
    (finding,) = [each for each in scan_directory(root).findings if each.rule.startswith("dead-")]
    return finding


def test_the_commit_in_which_the_last_caller_went_is_named(tmp_path, days_ago):
    days_ago(900, START | {"main.py": CALLS_BOTH, "notes.py": program("spare = 1", "print(spare)", "# spare")})
    sha = days_ago(430, {"main.py": CALLS_RUN})
    days_ago(100, {"notes.py": program()})  # a namesake
    for _ in ("cold", "cached"):
        assert unused(tmp_path).text.endswith(f". Its last caller went in {sha}, 14 months ago")
    (cycle,) = ndx_json("self-heal", cwd=tmp_path)["cycles"]
    message = " ".join(git(tmp_path, "show", "--no-patch", cycle["commit"]).split())
    assert f"The last use of `spare` went in {sha}" in message


def test_a_module_has_a_last_importer(tmp_path, days_ago):
    days_ago(90, START | {"shop/work.py": "from shop import fax\n\n\n" + RUN, "shop/fax.py": "DIAL = 9\n"})
    sha = days_ago(3, {"shop/work.py": RUN})
    assert unused(tmp_path).text.endswith(f"Its last importer went in {sha}, 3 days ago")


@pytest.mark.parametrize(("days", "confidence"), [(29, "likely"), (30, "certain")])
def test_code_under_30_days_old_is_left_alone(tmp_path, days_ago, days, confidence):
    days_ago(90, START | {"shop/work.py": RUN})
    days_ago(days, {"shop/work.py": RUN + SPARE})
    assert (unused(tmp_path).confidence, "30 days" in unused(tmp_path).doubt) == (confidence, confidence == "likely")


def test_code_from_the_first_commit_has_no_age_even_after_a_rename(tmp_path, days_ago):
    days_ago(2, START)
    git(tmp_path, "mv", "shop/work.py", "shop/jobs.py")
    days_ago(1, {"main.py": CALLS_RUN.replace("work", "jobs")})
    assert (unused(tmp_path).confidence, "went in" in unused(tmp_path).text) == ("certain", False)


def test_a_shallow_clone_is_read_as_far_as_it_goes(tmp_path, days_ago, tmp_path_factory):
    days_ago(90, START | {"shop/work.py": RUN})
    days_ago(1, {"shop/work.py": RUN + SPARE})
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "--quiet", "--depth=1", tmp_path.as_uri(), ".")
    assert unused(clone).confidence == "certain"


def test_what_young_code_uses_is_left_alone_too(tmp_path, days_ago):
    days_ago(90, START)
    days_ago(1, {"shop/work.py": f"{RUN}{SPARE}\n\ndef soon():\n    return spare()\n"})
    assert {each.confidence for each in scan_directory(tmp_path).findings if each.rule == "dead-symbol"} == {"likely"}


def test_a_lost_caller_settles_an_undeclared_name_of_a_published_application(tmp_path, days_ago):
    cli = "from shop.work import {0}\n\n\ndef main():\n    print({0})\n"
    files = PUBLISHED | {"shop/__init__.py": "", "shop/work.py": RUN + SPARE, "README.md": "Run `shop --help`."}
    days_ago(90, files | {"shop/cli.py": cli.format("run")})
    assert unused(tmp_path).confidence == "likely"
    days_ago(80, {"shop/cli.py": cli.format("run, spare")})
    days_ago(70, {"shop/cli.py": cli.format("run")})
    assert unused(tmp_path).confidence == "certain"
