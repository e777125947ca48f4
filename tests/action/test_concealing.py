from base64 import b64encode

import pytest

from ndx.action.workflows import Workflows
from ndx.model.secrets import Secrets

KEY = "-----BEGIN KEY-----\nMIIEvQIBADANBgkq\n-----END KEY-----"
SECRETS = Secrets(("p@ss word/7c1d9e4b", "postgres://app:s3cret@db/shop", KEY, "8471", "on"), ("noninteractive",))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("got p@ss word/7c1d9e4b.", "got ***."),
        ("assert 'p@ss word/7...' == ''", "assert '***...' == ''"),
        ("GET /?p=p%40ss%20word%2F7c1d9e4b", "GET /?p=***"),
        ("Basic " + b64encode(b"p@ss word/7c1d9e4b").decode(), "Basic ***"),
        ("password s3cret was refused", "password *** was refused"),
        ("bad line: MIIEvQIBADANBgkq", "bad line: ***"),
        ("test_pin[8471] on line 184710", "test_pin[***] on line 184710"),
        ("noninteractive, not interactive", "***, not interactive"),
    ],
)
def test_a_value_is_masked_as_programs_print_it(text, shown):
    assert SECRETS.conceal(text) == shown


def test_a_secret_that_happens_to_equal_plain_text_is_not_stated():
    workflows = Workflows({"a.yml": "env: {A: test, B: '${{ secrets.B }}'}\nrun: C=tested make", "b.yml": "{"})
    assert [name for name in "ABCD" if workflows.states(name, "test")] == ["A"]
