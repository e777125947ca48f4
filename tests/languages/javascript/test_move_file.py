import pytest

from tests.support.javascript import Editing, app, library, tsconfig

OLD, NEW = "src/post/rate.js", "src/bill/rate.js"
RATE = {OLD: "export const rate = 1\n"}


def test_everything_that_names_the_file_follows_it_in_its_own_style():
    files = {
        "jsconfig.json": tsconfig(paths={"@/*": ["./src/*"]}),
        OLD: "import { cents } from '../bill/cents'\nimport './rate.css'\nexport const rate = cents\n",
        "src/post/rate.d.ts": "export const rate: number\n",
        "src/post/rate.css": "",
        "src/bill/cents.js": "export const cents = 1\n",
        "src/bill/a.js": '/** @import { A } from "../post/rate.js" */\nconst a = () => require("@/post/rate")\n',
        "src/bill/B.vue": "<script>import { rate } from '../post/rate'</script>\n",
        "test/a.test.js": 'jest.mock("../src/post/rate", () => jest.requireActual("@/post/rate"))\n',
        "jest.config.js": 'export default { collectCoverageFrom: ["src/post/rate.js"] }\n',
        ".nycrc": '{"include": ["dist/post/rate.js", "src/post/rate-card.js"]}',
        "CHANGELOG.md": "Added src/post/rate.js",
    }
    assert Editing(app(files)).apply("move_file", OLD, NEW) == {
        OLD: None,
        "src/post/rate.d.ts": None,
        NEW: "import { cents } from './cents'\nimport './rate.css'\nexport const rate = cents\n",
        "src/post/rate.css": None,
        "src/bill/rate.css": "",
        "src/bill/rate.d.ts": "export const rate: number\n",
        "src/bill/a.js": '/** @import { A } from "./rate.js" */\nconst a = () => require("@/bill/rate")\n',
        "src/bill/B.vue": "<script>import { rate } from './rate'</script>\n",
        "test/a.test.js": 'jest.mock("../src/bill/rate", () => jest.requireActual("@/bill/rate"))\n',
        "jest.config.js": 'export default { collectCoverageFrom: ["src/bill/rate.js"] }\n',
        ".nycrc": '{"include": ["dist/bill/rate.js", "src/post/rate-card.js"]}',
    }


def test_a_public_path_keeps_working():
    edit = Editing(library({"main.js": "exports.a = 1;\n", OLD: '"use strict";\n\nexports.rate = 1;\n'}))
    assert edit.apply("move_file", OLD, NEW)[OLD] == '"use strict";\n\nmodule.exports = require("../bill/rate");\n'


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({OLD: "export const rate = import.meta.url"}, "its own position"),
        ({OLD: "export const rate = () => String(import.meta)"}, "its own position"),
        ({OLD: 'exports.rate = require.resolve("./b.js")', "src/post/b.js": ""}, "its own position"),
        ({"main.js": "import(`./src/post/${name}.js`)"}, "computed name"),
        ({"main.js": 'import.meta.glob("./src/bill/*.js")'}, "computed name"),
        ({"src/post/a.js": 'fork(path.join(__dirname, "rate.js"))'}, "cannot follow"),
        ({"main.js": 'import "$post/rate"'}, "cannot follow"),
        ({"src/post/jobs.yml": "run: rate.js"}, "cannot follow"),
        ({"src/post/__mocks__/rate.js": ""}, "stands in"),
        ({"src/bill/rate.ts": ""}, "cannot take its place"),
        ({"src/bill/package.json": '{"name": "bill"}'}, "another package"),
        ({"main.js": 'import "./src/post/rate.js"; function ('}, "does not parse"),
    ],
)
def test_refuses_a_move_that_something_would_not_follow(more, reason):
    Editing(app(RATE | more)).refuses(reason, "move_file", OLD, NEW)
