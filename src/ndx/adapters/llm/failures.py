"""An API's errors, in words that say whose fault it is."""

import math
import re
from collections.abc import Mapping

from ndx.adapters.llm.endpoint import NO_KEY, Endpoint
from ndx.model.agents import Failure

LONGEST_DETAIL = 300
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing", re.IGNORECASE)
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|model\b.{0,80}(not found|not exist)", re.IGNORECASE)
_NO_TOOLS = re.compile(r"not support tools|tool.choice requires|requires --jinja", re.IGNORECASE)
_TOO_LONG = re.compile(r"context.(size|length|window)|prompt is too long", re.IGNORECASE)


def refused(endpoint: Endpoint, status: int, body: object, headers: Mapping[str, str]) -> Failure:
    said = f"HTTP {status}: `{_detail(endpoint, body)}`"
    server, everything = endpoint.server, str(body)
    if status == 401:
        # Servers quote the wrong key back, whole or in part, so their words are left out.
        return Failure("setup", f"{server} rejected the API key (HTTP 401).", _key_remedy(endpoint))
    if status == 402 or (status < 500 and _NO_CREDIT.search(everything) and "rate_limit" not in everything):
        return Failure("setup", f"{server} says that the account has no credit ({said}).", "Top it up.")
    if status == 404 or (status < 500 and _NO_MODEL.search(everything)):
        remedy = "Check the model name and the base URL." if endpoint.base_url else "Check the model name."
        return Failure("setup", f"{server} does not know the model `{endpoint.model}` ({said}).", remedy)
    if status == 403:
        return Failure("setup", f"{server} denies this API key access ({said}).", _key_remedy(endpoint))
    if _NO_TOOLS.search(everything):
        return Failure("setup", f"{server} cannot call tools ({said}).", "Use a model and a server that can.")
    if status == 429:
        return Failure("outage", f"{server} is rate limiting ({said}).", retry_after=_retry_after(headers))
    if status == 413 or _TOO_LONG.search(everything):
        return Failure("request", f"The conversation does not fit the model's context ({said}).")
    if status >= 500 or status in (408, 409):
        return Failure("outage", f"{server} is unavailable ({said}).", retry_after=_retry_after(headers))
    return Failure("request", f"{server} rejected the request ({said}).")


def unreachable(endpoint: Endpoint, timed_out: bool) -> Failure:
    return Failure("outage", f"{endpoint.server} {'did not answer in time' if timed_out else 'could not be reached'}.")


def garbled(endpoint: Endpoint) -> Failure:
    return Failure("outage", f"{endpoint.server} sent a reply that is not in the {endpoint.provider} format.")


def _key_remedy(endpoint: Endpoint) -> str:
    verb = "Set" if endpoint.key == NO_KEY else "Check"
    return f"{verb} `{endpoint.key_variable}`, or the Action's `api-key` input."


def _detail(endpoint: Endpoint, body: object) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
        body = inner
    text = str(body or "no message").replace(endpoint.key, "***").replace("`", "'")
    return " ".join(text.split())[:LONGEST_DETAIL]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            seconds = float(headers.get(name, "")) * unit
        except ValueError:
            continue
        if math.isfinite(seconds) and seconds >= 0:
            return seconds
    return None
