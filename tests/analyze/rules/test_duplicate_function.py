import pytest

from tests.support.scans import LIBRARY, found

RULE = "duplicate-function"
WRAP = """
def wrap(text, width):
    lines, current = [], ""
    for word in re.split(GAP, text):
        if len(current) + len(word) > width:
            lines.append(current.rstrip())
            current = ""
        current += word + " "
    if current:
        lines.append(current.rstrip())
    return lines
"""
HEAD = "import re\nfrom pkg.style import GAP\n"


def pair(one, other):
    return {"pkg/__init__.py": "", "pkg/style.py": "GAP = ' '\n", "pkg/a.py": one, "pkg/b.py": other}


def severities(files):
    return [finding.severity for finding in found(RULE, files)]


def test_copies_may_differ_in_names_comments_and_how_they_import():
    copy = (
        WRAP.replace("def wrap", "def fold")
        .replace("current", "line")
        .replace("    if line:", "    # last\n    if line:")
    )
    (finding,) = found(RULE, pair(HEAD + WRAP, "import re\nfrom .style import GAP\n" + copy))
    assert finding.symbols == (("pkg/a.py", "wrap"), ("pkg/b.py", "fold"))
    assert (finding.severity, finding.size) == ("warning", 2)
    assert finding.text == "wrap in pkg/a.py and fold in pkg/b.py are identical (10 lines)"


@pytest.mark.parametrize("head", ["import re\nGAP = ','\n", "import regex as re\nfrom pkg.style import GAP\n"])
def test_the_same_text_over_other_globals_is_only_near(head):
    assert severities(pair(HEAD + WRAP, head + WRAP)) == ["info"]


def test_a_name_that_differs_from_file_to_file_is_no_common_ground():
    text = HEAD + WRAP.replace("GAP", "__name__")
    assert severities(pair(text, text)) == ["info"]


def test_a_relative_import_inside_means_something_else_in_another_package():
    text = "import re\n" + WRAP.replace("    lines, current", "    from .style import GAP\n    lines, current")
    other = {"two/__init__.py": "", "two/style.py": "GAP = ','\n", "two/b.py": text}
    assert severities(pair(text, text)) == ["warning"]
    assert severities(pair(text, "") | other) == ["info"]


def test_latin_1_strings_that_differ_are_told_apart():
    one, other = (f"# coding: latin-1\n{HEAD}{WRAP}".replace('" "', f'"{sign}"').encode("latin-1") for sign in "éè")
    assert severities(pair(one, other)) == ["info"]


def test_a_copy_that_drifted_is_near():
    (finding,) = found(RULE, pair(HEAD + WRAP, HEAD + WRAP.replace("return lines", "return lines or [text]")))
    assert finding.text == "The copies of wrap in pkg/a.py and pkg/b.py are 97% alike (10 lines)"


def test_trivial_registered_and_test_functions_are_left_out():
    trivial = "def double(n):\n    return n * 2\n"
    registered = HEAD + "from web import route\n@route" + WRAP
    assert severities(pair(trivial, trivial)) == []
    assert severities(pair(registered, registered)) == []
    assert severities(pair(HEAD + WRAP, "") | {"tests/test_wrap.py": HEAD + WRAP}) == []


def test_packages_that_ship_apart_share_nothing():
    files = {"core.py": "import re\n" + WRAP.replace("GAP", "' '")} | LIBRARY
    assert severities({f"{home}/{path}": text for home in ("one", "two") for path, text in files.items()}) == []


def test_many_implementations_of_one_interface_are_no_copies():
    endings = ["lines", "lines[1:]", "lines + [text]", "lines or None"]
    files = {f"pkg/m{n}.py": HEAD + WRAP.replace("return lines", f"return {end}") for n, end in enumerate(endings)}
    assert severities(pair("", "") | files) == []


def test_a_copy_beside_its_global_is_identical_to_one_that_imports_it():
    body = "def total(prices):\n    net = sum(prices)\n    tax = net * RATE\n"
    body += "    tax = round(max(tax, 0), 2) + min(net, 0)\n    return net + tax + len(prices)\n"
    files = {"till.py": f"RATE = 2\n{body}", "web.py": f"from till import RATE\n{body}"}
    assert [each.severity for each in found("duplicate-function", files)] == ["warning"]
