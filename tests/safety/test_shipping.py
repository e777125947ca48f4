"""A file that is listed outside the code keeps its company."""

import pytest

from tests.support.fixing import fix

CYCLE = {
    "pyproject.toml": "[project]\nname = 'tuner'",
    "tuner/__init__.py": "",
    "tuner/notes.py": "import tuner.pitch\nclass TuningError(Exception): ...\n"
    "def describe(): return tuner.pitch.hertz(), __file__\n",
    "tuner/pitch.py": "import tuner.notes\ndef hertz(): raise tuner.notes.TuningError(__file__)\n",
}


@pytest.mark.parametrize(
    ("other", "text", "reason"),
    [
        ("meson.build", "sources('tuner/notes.py', 'tuner/pitch.py')", "which `meson.build` leaves out"),
        ("meson.build", "sources('tuner/*.py')", ""),
        ("docs/api.rst", ".. automodule:: tuner.notes\n   :members:", "`docs/api.rst` documents"),
        ("docs/api.rst", "See also tuner.notes for more.", ""),
        ("release.sh", "grep TuningError tuner/notes.py", "`release.sh` may read it from that file's text"),
        ("release.sh", "wc -l tuner/notes.py", ""),
    ],
)
def test_a_move_keeps_to_what_is_listed_elsewhere(other, text, reason):
    outcome = fix(CYCLE | {other: text})
    if reason:
        outcome.expect_refusal(reason)
    else:
        assert "class TuningError" in outcome.changed["tuner/_errors.py"]
