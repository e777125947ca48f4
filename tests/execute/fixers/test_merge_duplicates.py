import pytest

from tests.support.fixing import fix

TIDY = """\
def tidy({0}, sep={1}):
    words = []
    for word in re.split(r"\\W+", {0}):
        if word:
            words.append(word.lower())
    return sep.join(words)
"""


def copies(first="", second="", parameter="text", default='"-"'):
    files = {
        "app/__init__.py": "",
        "app/a.py": f"import re\n{first}\n\n{TIDY.format('text', default)}\n\ndef one():\n    return tidy('a')\n",
        "app/b.py": f"import re\n\n\n{TIDY.format(parameter, default)}\n\ndef two():\n    return tidy({second}'b')\n",
    }
    return fix(files, "duplicate-function")


def test_the_copy_that_is_imported_already_is_kept():
    copies("\nfrom app.b import two\n").expect(
        {"app/a.py": "from app.b import tidy, two\n\n\ndef one():\n    return tidy('a')\n"}
    )


def test_neighbours_that_do_not_know_each_other_share_a_third_module():
    assert copies(parameter="title").changed == {
        "app/tidy.py": "import re\n\n\n" + TIDY.format("text", '"-"'),
        "app/a.py": "from app.tidy import tidy\n\n\ndef one():\n    return tidy('a')\n",
        "app/b.py": "from app.tidy import tidy\n\n\ndef two():\n    return tidy('b')\n",
    }


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"parameter": "title", "second": "title=", "first": "def three(): return tidy(text='c')"}, "in its twin"),
        ({"default": "[]"}, "would share"),
    ],
)
def test_copies_that_callers_can_tell_apart_stay(options, reason):
    copies(**options).expect_refusal(reason)


def test_the_copy_that_is_called_with_keywords_is_kept():
    copies(parameter="title", second="title=").expect(
        {"app/a.py": "from app.b import tidy\n\n\ndef one():\n    return tidy('a')\n"}
    )


def test_a_name_that_is_only_passed_on_under_another_name_is_marked_for_linters():
    first = "import re\n\n\n" + TIDY.format("text", '"-"')
    files = {"one/a.py": first, "two/b.py": first.replace("tidy", "neat"), "use.py": "from two.b import neat\n"}
    fix(files, "duplicate-function").expect({"two/b.py": "from one.a import tidy as neat  # noqa: F401\n"})


def test_a_tuple_is_no_shared_state():
    assert "app/tidy.py" in copies(default="(1, 2)").changed


@pytest.mark.parametrize(
    ("user", "rest"),
    [
        ("", "def two():\n    return tidy('b')\n"),
        ("from a import neat\n", "neat = tidy\n\n\ndef two():\n    return neat('b')\n"),
    ],
)
def test_of_two_copies_in_one_file_the_first_stays(user, rest):
    first = "import re\n\n\n" + TIDY.format("text", '"-"') + "\n\n"
    second = TIDY.format("text", '"-"').replace("tidy", "neat") + "\n\ndef two():\n    return neat('b')\n"
    fix({"a.py": first + second, "b.py": user}, "duplicate-function").expect({"a.py": first + rest})


def test_the_same_text_over_different_globals_is_not_merged():
    text = "RATE = {}\ndef fee(items):\n" + "    items = [item * RATE for item in items]\n" * 10 + "    return items\n"
    assert fix({"a.py": text.format(1), "b.py": text.format(2)}, "duplicate-function").changed == {}


@pytest.mark.parametrize(
    ("helpers", "imports", "home"),
    [
        ({"app/text_utils.py": "SEP = 1\n"}, "from app.text_utils import SEP\n", "app/text_utils.py"),
        ({"app/utils/__init__.py": "", "app/utils/dates.py": ""}, "", "app/utils/tidy.py"),
    ],
)
def test_a_shared_function_goes_where_the_project_keeps_its_helpers(helpers, imports, home):
    text = f"import re\n\n{imports}\n\n{TIDY.format('text', 'None')}"
    outcome = fix({"app/__init__.py": "", "app/a.py": text, "app/b.py": text, **helpers}, "duplicate-function")
    assert "def tidy" in outcome.changed[home]


def holding(*paths, more=None):
    text = f"import re\n\n\n{TIDY.format('text', repr('-'))}\n\ndef use():\n    return tidy('a')\n"
    program = "\n\nif __name__ == '__main__':\n    use()\n"
    files = {path: text + program * ("/" not in path) for path in paths}
    outcome = fix(files | (more or {}), "duplicate-function")
    return [path for path, source in outcome.files.items() if b"def tidy" in source]


def test_programs_at_the_top_share_a_module_and_never_import_each_other():
    assert holding("daily.py", "weekly.py") == ["tidy.py"]
    assert holding(
        "daily.py", "app/words.py", more={"app/__init__.py": "", "run.py": "import app.words\napp.words.use()"}
    ) == ["app/words.py"]


def test_folders_that_do_not_know_each_other_share_it_from_the_package_above():
    packages = dict.fromkeys(["app/__init__.py", "app/pay/__init__.py", "app/mail/__init__.py"], "")
    assert holding("app/pay/a.py", "app/mail/b.py", more=packages) == ["app/tidy.py"]
    knowing = packages | {"app/mail/c.py": "import app.pay.a\n"}
    assert holding("app/pay/a.py", "app/mail/b.py", more=knowing) == ["app/pay/a.py"]


@pytest.mark.parametrize(("start", "count"), [("if __name__ == '__main__':\n    tidy('a')\n", 2), ("", 1)])
def test_a_program_in_a_package_that_runs_by_itself_keeps_its_copy(start, count):
    text = f"import re\n\n\n{TIDY.format('text', 'None')}"
    outcome = fix({"app/__init__.py": "", "app/a.py": text, "app/b.py": text + start}, "duplicate-function")
    assert sum(b"def tidy" in source for source in outcome.files.values()) == count


@pytest.mark.parametrize(("name", "count"), [("_neat", 2), ("_tidy", 1)])
def test_a_private_helper_is_not_borrowed_from_a_stranger_under_another_name(name, count):
    text = f"import re\n\n\n{TIDY.format('text', 'None')}\n\ndef use():\n    return tidy('a')\n"
    copies = {"app/pay/a.py": text.replace("tidy", "_tidy"), "app/mail/b.py": text.replace("tidy", name)}
    packages = dict.fromkeys(["app/__init__.py", "app/pay/__init__.py", "app/mail/__init__.py"], "")
    outcome = fix(copies | packages | {"app/mail/c.py": "import app.pay.a\n"}, "duplicate-function")
    assert sum(b"def _" in source for source in outcome.files.values()) == count


TWO_PACKAGES = {"kit/__init__.py": "", "bench/__init__.py": ""}


@pytest.mark.parametrize(
    ("paths", "more"),
    [
        (["bench/a.py", "kit/b.py"], TWO_PACKAGES | {"pyproject.toml": "[project]\nname = 'kit'"}),
        (["kit/a.py", "probe.py"], {"kit/__init__.py": "", "run.py": "import kit.a", "Dockerfile": "COPY probe.py ."}),
        (["bench/a.py", "kit/b.py"], TWO_PACKAGES | {"Dockerfile": "COPY kit/ /srv/kit"}),
        (["bench/a.py", "kit/b.py"], dict.fromkeys(TWO_PACKAGES, "import os\nKEY = os.environ['KEY']\n")),
    ],
)
def test_copies_that_may_be_deployed_apart_both_stay(paths, more):
    assert sorted(holding(*paths, more=more)) == paths
