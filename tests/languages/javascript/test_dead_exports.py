"""What a barrel passes on is dead unless something takes it from there."""

import pytest

from tests.support.fixing import fix
from tests.support.javascript import app
from tests.support.scans import dead, doubts, scanned

CLAMP = 'export { clamp } from "./clamp.js";\n'
KIT = {
    "main.js": 'import { clamp } from "./kit/index.js";\nclamp();\n',
    "kit/index.js": CLAMP + 'export { default as pace } from "./slow.js";\nexport * from "./pairs.js";\n',
    "kit/clamp.js": "export const clamp = () => 1;\n",
    "kit/slow.js": "export default function throttle() {}\n",
    "kit/pairs.js": "export const zip = () => [];\n",
}


def test_it_goes_with_its_line_in_the_barrel_and_with_the_file_that_it_leaves_empty():
    fix(app(KIT), "dead-symbol").expect({"kit/index.js": CLAMP, "kit/slow.js": None, "kit/pairs.js": None})


@pytest.mark.parametrize(
    "use",
    [
        {"main.js": 'import { pace } from "./kit/index.js";\npace();\n'},
        {"main.js": 'import * as kit from "./kit/index.js";\nkit.pace();\n'},
        {"main.js": 'import * as kit from "./kit/index.js";\nkit[process.argv[2]]();\n'},
        {"main.js": 'import("./kit/index.js").then(Object.values);\n'},
        {"main.js": 'export * from "./kit/index.js";\n'},
        {"main.js": 'export { pace as go } from "./kit/index.js";\n'},
        {
            "main.js": 'import * as all from "./all.js";\nObject.values(all);\n',
            "all.js": 'export { pace as go } from "./kit/index.js";\n',
        },
        {"guide.mdx": "<Demo with={pace} />"},
    ],
)
def test_it_is_live_however_it_is_taken(use):
    assert not any("slow.js" in each for each in dead(scanned(app(KIT | use))))


def test_a_read_that_runs_a_getter_stays():
    files = {
        "main.js": 'import { version } from "./nodes.js";\nconsole.log(version);\n',
        "ids.js": "let n = 0;\nexport const ids = { get next() { return ++n; } };\n",
        "nodes.js": 'import { ids } from "./ids.js";\nexport const version = 1;\nexport const first = ids.next;\n',
    }
    assert doubts(scanned(app(files)))["nodes.js:first"].startswith("it changes")


@pytest.mark.parametrize(
    ("barrel", "dead_file", "left"),
    [
        (CLAMP + 'export { default as Pace } from "./x.js";\n', "export default function Pace() {}\n", CLAMP),
        (
            CLAMP + 'import { pace } from "./x.js";\nexport { pace };\n',
            "export const pace = () => 1;\n",
            CLAMP,
        ),
    ],
)
def test_other_ways_of_passing_a_name_on_keep_nothing_alive(barrel, dead_file, left):
    files = {"main.js": KIT["main.js"], "kit/clamp.js": "export const clamp = () => ({ default: 1 });\n"}
    outcome = fix(app(files | {"kit/index.js": barrel, "kit/x.js": dead_file}), "dead-symbol")
    outcome.expect({"kit/index.js": left, "kit/x.js": None})


@pytest.mark.parametrize(
    "use",
    [
        'import Any from "./kit/x.js";\nAny();',
        'import * as x from "./kit/x.js";\nx.default();',
        'import { go } from "./kit/index.js";\ngo();',
        'import Any from "./kit/index.js";\nAny();',
        'import("./kit/index.js").then((each) => each.default());',
    ],
)
def test_a_default_export_is_live_under_any_name(use):
    barrel = 'export { default, default as go } from "./x.js";\n'
    files = {"main.js": use, "kit/index.js": barrel, "kit/x.js": "export default function pace() {}\n"}
    assert not any("/x.js" in each for each in dead(scanned(app(files))))
