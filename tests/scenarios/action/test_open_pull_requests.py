from tests.support.github.stage import staged, tangle

APP = {
    "main.py": "from shop import prices\n\nif __name__ == '__main__':\n    print(prices.price())\n",
    "shop/__init__.py": "",
    "shop/prices.py": "def price():\n    return 3\n\n\ndef discount():\n    return 1\n",
    "shop/vouchers.py": "def redeem():\n    return 0\n",
}


def propose(stage, branch, files, **fields):
    stage.push(files, branch)
    return stage.github.add_pull(branch, author="colleague", **fields)


def test_a_file_that_an_open_pull_request_changes_is_left_alone_until_that_is_closed(stage):
    edited = {"billing/prices.py": tangle("billing")["billing/prices.py"].replace("3", "4")}
    theirs = propose(stage, "prices", edited, repository="colleague/shop")
    stage.push({"README.md": "old"}, "release")
    propose(stage, "backport", {"stock/prices.py": "# for another base\n"}, base="release")

    run = stage.run(cycles=3)

    assert sorted(stage.fixed_packages()) == ["shipping", "stock"]
    assert "ndx put off 1 fix to stay out of the way of pull request 1." in stage.github.pulls[-1].body
    assert "/pull/1), which changes `billing/prices.py`" in run.summary
    stage.github.close(theirs)
    stage.run(cycles=3)
    assert "billing" in stage.fixed_packages()


def test_a_name_or_module_that_one_starts_to_use_is_not_deleted(tmp_path):
    with staged(tmp_path, APP) as stage:
        propose(stage, "docs", {"README.md": "There is no `discount`, and there are no `vouchers`.\n"})
        uses = {"discount": "from shop.prices import discount\n", "shop/vouchers.py": "from shop import vouchers\n"}
        for number, (name, code) in enumerate(uses.items()):
            theirs = propose(stage, f"sale-{number}", {"sale.py": code})
            assert f"which starts to use `{name}`" in stage.run(cycles=3, dry_run="true").summary
            stage.github.close(theirs)
        run = stage.run(cycles=3)
    assert (run.result, "put off" in run.summary) == ("created", False)


def test_fixes_go_on_when_the_open_pull_requests_cannot_be_read(stage):
    propose(stage, "docs", {"README.md": "new"})
    stage.github.fail(r"GET /pulls/1/files", 422, {"message": "Sorry, this diff is taking too long to generate."})
    propose(stage, "prices", {"billing/prices.py": "# mine\n"})
    run = stage.run(cycles=3)
    assert "the files of pull request 1" in run.log
    assert sorted(stage.fixed_packages()) == ["shipping", "stock"]
