"""CommonJS programs in which a tempting fix changes the result, each with a twin that is fixed."""

import pytest

from tests.support.behaviour import assert_fixed, assert_kept

PACKAGE = {"package.json": '{"private": true, "main": "main.js"}'}
NODE = ["node", "main.js"]


def cycle(rates):
    return PACKAGE | {
        "main.js": 'console.log(require("./rates").run());\n',
        "rates.js": f'{rates}\nconst tax = require("./tax");\nexports.run = () => [tax.add(1), !!__filename];\n',
        "tax.js": 'const { PERCENT } = require("./rates");\nexports.add = (net) => [net * PERCENT, !!__filename];\n',
    }


@pytest.mark.parametrize("rates", ["exports.PERCENT = 20;", "const PERCENT = 20;\nexports.PERCENT = PERCENT;"])
def test_an_export_that_is_no_variable_does_not_replace_one(rates, tmp_path):
    assert_kept(tmp_path, cycle(rates), NODE)


def test_an_export_that_is_read_through_this_stays(tmp_path):
    main = {"main.js": 'console.log(require("./shop").run());\n'}
    shop = "exports.stop = () => 7;\nconst self = {};\nexports.run = () => typeof self[['st', 'op'].join('')];\n"
    assert_kept(tmp_path / "hazard", PACKAGE | main | {"shop.js": shop.replace("{}", "this")}, NODE)
    assert_fixed(tmp_path / "twin", PACKAGE | main | {"shop.js": shop}, NODE)


def test_a_deletion_does_not_make_a_directive_of_a_string(tmp_path):
    main = PACKAGE | {"main.js": 'console.log(require("./tally").run());\n'}
    unused, strict = "function old() {}\n", '"use strict";\n'
    rest = "exports.run = () => { count = 1; return count; };\n"
    assert_kept(tmp_path / "hazard", main | {"tally.js": unused + strict + rest}, NODE)
    assert_fixed(tmp_path / "twin", main | {"tally.js": unused + rest}, NODE)
