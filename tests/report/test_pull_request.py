import re
from dataclasses import replace
from textwrap import fill

from markdown_it import MarkdownIt

from ndx.model.backlog import Suppression
from ndx.model.findings import Location
from ndx.model.patch import Patch
from ndx.model.results import ModelUsage, Rejection
from ndx.report.commit_message import commit_message
from ndx.report.footer import footer
from ndx.report.links import WebLinks
from ndx.report.pull_request import BODY_LIMIT, pull_request
from ndx.report.run_evidence import evidence_sentence
from tests.support.results import LOOP, cycle, finding, result, task

LINKS = WebLinks("https://github.example/acme/shop", "b" * 40, "services/api")


def test_one_fix_lends_its_title_and_several_are_counted():
    assert pull_request(result()).title == "Drop an unused import"
    dead = cycle(2, findings=(finding(rule="dead-symbol"), finding(rule="dead-symbol")))
    title = pull_request(result(cycle(), dead), LINKS).title
    assert title == "services/api: Break 1 import cycle and remove 2 unused definitions"


def test_the_title_follows_conventional_commits_where_the_commits_do():
    assert pull_request(result(cycle(is_conventional=True))).title == "refactor: drop an unused import"


def test_an_import_cycle_that_took_two_cycles_counts_once():
    rest = finding(hash="f" * 12)
    first, second = cycle(1, outcome="reduced", remaining=(rest,)), cycle(2, findings=(rest,))
    assert pull_request(result(first, second)).title == "Break 1 import cycle"


def test_each_cycle_links_its_commit_and_the_lines_as_they_were_before_it():
    first, second = cycle(1), cycle(2)
    body = pull_request(result(first, second), LINKS).body
    one, two = body.split("## Cycle 2")
    assert f"({LINKS.repository}/commit/{first.commit})" in one
    assert f"/blob/{LINKS.base}/services/api/shop/cart.py#L3)" in one
    assert f"/blob/{first.commit}/services/api/shop/cart.py#L3)" in two
    assert "| Findings | 4 | 3 |" in two
    assert "1 file, +0 \u22121" in one
    assert body.count("Why it matters") == 1


def test_three_cycles_fit_on_a_screen_and_lead_with_gain_and_evidence():
    patch = replace(cycle().patch, gain="Ends the cycle between `cart` and `prices`.")
    cycles = cycle(1, patch=patch), cycle(2, patch=patch), cycle(3, patch=patch, evidence="tested")
    body = pull_request(result(*cycles), LINKS, footer([])).body
    shown = [line for line in re.sub(r"(?s)<details>\n(.*?)\n.*?</details>", r"\1", body).splitlines() if line]
    assert len(shown) == 12
    assert shown[:2] == [
        "3 fixes, one commit each. What passed in `pytest` before still passes after each.",
        "## Cycle 1: Drop an unused import",
    ]
    assert shown[2].startswith("Ends the cycle between `cart` and `prices`. **Proven:** ")
    assert shown[5].endswith("**Proven** in the same way.")
    assert "**Tested:** " in shown[8]


def test_a_picture_shows_the_removed_import_where_more_than_two_files_take_part():
    assert "mermaid" not in pull_request(result()).body
    loop = (LOOP[1], ("shop/cart.py", "shop/tax.py"), ("shop/tax.py", "shop/prices.py"))
    body = pull_request(result(cycle(findings=(finding(links=loop),)))).body
    assert 'n2["shop/tax.py"]\n  n0 -. removed .-x n1\n  n1 --> n2\n  n2 --> n0\n' in body


def test_a_run_without_checks_says_so_first():
    assert pull_request(result(checks=())).body.startswith("> [!WARNING]\n> **No checks ran")
    assert "No checks" not in pull_request(result()).body


def test_a_models_work_is_named_with_its_cost():
    written = cycle(2, fixer="agent", usage=ModelUsage("openai:small", 1200, 300))
    body = pull_request(result(cycle(), written, usage=ModelUsage("openai:small", 5000, 700))).body
    assert "**A model wrote cycle 2.**" in body
    assert "5,000 input and 700 output tokens" in body
    assert "(`openai:small`, 1,200 input and 300 output tokens)" in body.split("## Cycle 2")[1]
    assert "Ndx-Model: openai:small" in commit_message(written)


def test_the_rest_is_folded():
    suppression = Suppression(finding(), "fuzzy", 0.936, "abcdefabcdef", came_back=True)
    rejection = Rejection(task(id="t2", title="Split checkout"), "move-definitions", "`pytest` failed")
    body = pull_request(result(suppressed=(suppression,), rejected=(rejection,))).body
    folded = body[body.index("<summary>About this run") :]
    assert "- Split checkout: `pytest` failed" in folded
    assert "**Came back:**" in folded
    assert "score 0.94" in folded


def test_a_huge_result_fits_and_keeps_its_footer():
    wordy = Patch({"a.py": b""}, "語" * 400, ("語 " * 400,) * 20)
    title, body = pull_request(result(*(cycle(n, patch=wordy) for n in range(1, 61))), LINKS, "<!-- end -->")
    assert len(body.encode()) <= BODY_LIMIT
    assert len(title) <= 256
    assert "Cycle 60" in body
    assert body.endswith("<!-- end -->\n")


def test_names_that_look_like_markup_stay_text():
    name = 'x"]<img src=x>`@ada fixes #1\n# big.py'
    loop = ((name, "b.py"), ("b.py", "c.py"), ("c.py", name))
    odd = finding(text=name, links=loop, locations=(Location(name, 1),))
    fix = cycle(findings=(odd,), patch=Patch({name: b""}, name, (f"Edited `{name}`.",)), removed_links=loop[:1])
    title, body = pull_request(result(fix), LINKS)
    html = MarkdownIt().render(body)
    assert "<img" not in html
    assert "<h1>" not in html
    assert 'n0["x#34;#93;#60;img#32;src' in body
    for text in (title, commit_message(fix)):
        assert "@ada" not in text
        assert "#1" not in text


def test_a_commit_message_tells_the_cycle():
    assert commit_message(cycle()) == (
        "Drop an unused import\n\n"
        "Findings removed:\n- import cycle between shop/cart.py and shop/prices.py [0123456789ab]\n\n"
        "Changes:\n- Removed `cart` from `shop/prices.py`.\n\n"
        f"{fill(evidence_sentence(cycle()), 72, break_on_hyphens=False)}\n\n"
        "Checked:\n- `pytest` passes.\n\n"
        "Ndx-Cycle: 1\nNdx-Fixer: unused-import\n"
    )
