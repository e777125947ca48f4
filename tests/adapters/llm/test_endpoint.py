import pytest

from ndx.adapters.llm.endpoint import NO_KEY, find_endpoint
from ndx.model.errors import NdxError

LOCAL = "http://127.0.0.1:1/v1"


def test_a_model_name_may_hold_colons_and_a_local_server_needs_no_key():
    endpoint = find_endpoint("openai:qwen3:8b", LOCAL, "", {"ANTHROPIC_API_KEY": "other"})
    assert (endpoint.provider, endpoint.model, endpoint.key) == ("openai", "qwen3:8b", NO_KEY)


def test_the_providers_variables_fill_in_what_is_not_given():
    environment = {"ANTHROPIC_API_KEY": "secret\n", "ANTHROPIC_BASE_URL": "http://me:pass@127.0.0.1:1/hidden"}
    endpoint = find_endpoint("anthropic:m", "", "", environment)
    assert (endpoint.key, endpoint.server) == ("secret", "The server at `127.0.0.1:1`")
    assert "secret" not in repr(endpoint)
    assert find_endpoint("anthropic:m", "", "given", environment).key == "given"


@pytest.mark.parametrize(
    ("model", "base_url", "key", "said"),
    [
        ("m", LOCAL, "k", "PROVIDER:NAME"),
        ("google:m", LOCAL, "k", "PROVIDER:NAME"),
        ("openai:", LOCAL, "k", "PROVIDER:NAME"),
        ("openai:m", "", "", "Set `OPENAI_API_KEY`"),
        ("openai:m", "localhost:8080", "k", "not an HTTP address"),
        ("openai:m", "http://127.0.0.1:port", "k", "not an HTTP address"),
        ("openai:m", LOCAL, "one\ntwo", "a character that no key has"),
    ],
)
def test_a_bad_setting_is_explained(model, base_url, key, said):
    with pytest.raises(NdxError, match=said):
        find_endpoint(model, base_url, key, {})
