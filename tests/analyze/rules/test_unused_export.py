import pytest

from tests.support.javascript import app
from tests.support.scans import doubts, scanned

KIT = {
    "main.ts": 'import { pad } from "./kit";\npad();\n',
    "kit/index.ts": 'export { pad, WIDTH } from "./pad";\n',
    "kit/pad.ts": "export const WIDTH = 8;\nexport function pad() { return WIDTH; }\n",
}


def exports(change):
    return doubts(scanned(app(KIT | change, main="main.ts")), ["unused-export"])


def test_it_is_reported_where_it_is_defined():
    assert exports({}) == {"kit/pad.ts:WIDTH": ""}


def test_a_barrels_line_is_reported_when_the_name_is_taken_from_behind_it():
    assert exports({"main.ts": KIT["main.ts"] + 'import { WIDTH } from "./kit/pad";\nWIDTH;\n'}) == {
        "kit/index.ts:WIDTH": ""
    }


@pytest.mark.parametrize(
    "change",
    [
        {"main.ts": 'import * as kit from "./kit";\nObject.keys(kit);\n'},
        {"main.ts": 'export * from "./kit";\n'},
        {"pad.test.ts": 'import { WIDTH } from "./kit";\n'},
        {"old.ts": 'import * as kit from "./kit";\nexport const old = () => kit.WIDTH;\n'},
        {"kit/pad.ts": "/** @public */\n" + KIT["kit/pad.ts"]},
    ],
)
def test_any_file_that_takes_it_counts(change):
    assert exports(change) == {}


def test_what_commonjs_exports_as_a_whole_is_taken_by_any_require():
    files = {"main.js": "const retry = require('./retry');\nretry();", "retry.js": "module.exports = function () {};"}
    assert doubts(scanned(app(files)), ["unused-export"]) == {}


def test_a_type_that_declarations_may_need_is_likely():
    shown = {"kit/pad.ts": KIT["kit/pad.ts"] + "export type Side = 1;\nexport const SIDE: Side = 1;\n"}
    shown["main.ts"] = KIT["main.ts"] + 'import { SIDE } from "./kit/pad";\nSIDE;\n'
    assert exports(shown)["kit/pad.ts:Side"] == ""
    emitting = {"tsconfig.json": '{"compilerOptions": {"declaration": true}}'}
    assert "emits declarations" in exports(shown | emitting)["kit/pad.ts:Side"]
