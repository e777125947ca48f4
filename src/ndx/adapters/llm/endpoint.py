"""Which model, where, and with which key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ndx.model.errors import NdxError

PROVIDERS = ("anthropic", "openai")
# The SDKs insist on a key, and given none they would look for the user's other credentials.
NO_KEY = "no-key"


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str = field(repr=False)  # empty for the provider's own API
    key: str = field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def key_variable(self) -> str:
        return f"{self.provider.upper()}_API_KEY"

    @property
    def server(self) -> str:
        """For messages: without the path or a password, either of which may be a secret."""
        host = urlsplit(self.base_url).netloc.rpartition("@")[2]
        return f"The server at `{host}`" if host else f"The {self.provider} API"


def find_endpoint(model: str, base_url: str, key: str, environment: Mapping[str, str]) -> Endpoint:
    provider, _, name = model.strip().partition(":")
    if provider not in PROVIDERS or not name:
        raise NdxError(
            f"The model `{model}` is not of the form PROVIDER:NAME.",
            "Write `anthropic:NAME` or `openai:NAME`; for a compatible server, add its base URL.",
        )
    variable = f"{provider.upper()}_API_KEY"
    base_url = (base_url or environment.get(f"{provider.upper()}_BASE_URL", "")).strip()
    key = (key or environment.get(variable, "")).strip()
    if base_url and not _is_url(base_url):
        raise NdxError("The model's base URL is not an HTTP address.", "Write it like `http://localhost:8080/v1`.")
    if not key and not base_url:
        raise NdxError(f"There is no key for `{model}`.", f"Set `{variable}`, or the Action's `api-key` input.")
    if not (key.isascii() and key.isprintable()):
        raise NdxError(f"The key for `{model}` holds a character that no key has.", f"Copy it into `{variable}` again.")
    return Endpoint(provider, name, base_url, key or NO_KEY)


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and text.isprintable()
    except ValueError:
        return False
