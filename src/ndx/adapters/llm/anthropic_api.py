"""Anthropic's Messages API."""

import json
from collections.abc import Sequence
from typing import Any

import anthropic
import msgspec
from anthropic.types import CacheControlEphemeralParam, ToolParam

from ndx.adapters.llm import failures
from ndx.adapters.llm.endpoint import Endpoint
from ndx.model.agents import Failure, Reply, Tool, ToolCall, ToolResult

CACHED: CacheControlEphemeralParam = {"type": "ephemeral"}


# The SDK does not validate replies, and compatible servers leave fields out, so these say what we rely on.
class _AnthropicUsage(msgspec.Struct):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class _Block(msgspec.Struct):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None


class _Message(msgspec.Struct):
    content: list[dict[str, Any]]
    stop_reason: str | None = None
    usage: _AnthropicUsage | None = None


class Messages:
    def __init__(self, endpoint: Endpoint, instructions: str, tools: Sequence[Tool]) -> None:
        self._endpoint = endpoint
        # The SDK adds `/v1` itself, whereas the address that servers print for OpenAI's SDK has it.
        base_url = endpoint.base_url.rstrip("/").removesuffix("/v1") or None
        # The SDK sends the key as a bearer token; compatible servers may know only the older header.
        headers = {"x-api-key": endpoint.key} if base_url else None
        self._client = anthropic.Anthropic(
            api_key=endpoint.key, base_url=base_url, default_headers=headers, max_retries=0
        )
        self._instructions = instructions
        self._tools = [ToolParam(name=t.name, description=t.description, input_schema=t.parameters) for t in tools]
        self._messages: list[Any] = []

    def say(self, text: str) -> None:
        self._add({"type": "text", "text": text})

    def answer(self, results: Sequence[ToolResult]) -> None:
        for each in results:
            self._add(
                {"type": "tool_result", "tool_use_id": each.call.id, "content": each.text, "is_error": each.failed}
            )

    def reply(self, max_tokens: int, seconds: float) -> Reply | Failure:
        *earlier, last = self._messages
        # One breakpoint serves every task; the other moves along, so each turn reads the ones before from the cache.
        marked: list[Any] = [*last["content"][:-1], {**last["content"][-1], "cache_control": CACHED}]
        try:
            response = self._client.messages.with_raw_response.create(
                model=self._endpoint.model,
                max_tokens=max_tokens,
                system=[{"type": "text", "text": self._instructions, "cache_control": CACHED}],
                tools=self._tools,
                messages=[*earlier, {"role": "user", "content": marked}],
                timeout=seconds,
            )
            return self._take(msgspec.json.decode(response.http_response.read(), type=_Message))
        except anthropic.APIStatusError as error:
            return failures.refused(self._endpoint, error.status_code, error.body, error.response.headers)
        except anthropic.APIConnectionError as error:
            return failures.unreachable(self._endpoint, isinstance(error, anthropic.APITimeoutError))
        except (msgspec.DecodeError, UnicodeDecodeError):
            return failures.garbled(self._endpoint)

    def _add(self, block: dict[str, Any]) -> None:
        if not self._messages or self._messages[-1]["role"] != "user":
            self._messages.append({"role": "user", "content": []})
        self._messages[-1]["content"].append(block)

    def _take(self, message: _Message) -> Reply:
        truncated = message.stop_reason in ("max_tokens", "model_context_window_exceeded")
        blocks = [] if truncated else msgspec.convert(message.content, list[_Block])
        # Thinking blocks have to go back unchanged. The API rejects a blank text block, and an empty message.
        kept = [
            _sendable(raw)
            for raw, b in zip(message.content, blocks, strict=False)
            if b.type != "text" or b.text.strip()
        ]
        if kept:
            self._messages.append({"role": "assistant", "content": kept})
        usage = message.usage or _AnthropicUsage()
        cached = usage.cache_read_input_tokens or 0
        return Reply(
            text="".join(block.text for block in blocks),
            calls=tuple(ToolCall(b.id, b.name, json.dumps(b.input)) for b in blocks if b.type == "tool_use"),
            truncated=truncated,
            input_tokens=(usage.input_tokens or 0) + (usage.cache_creation_input_tokens or 0) + cached,
            output_tokens=usage.output_tokens or 0,
        )


def _sendable(block: dict[str, Any]) -> dict[str, Any]:
    malformed = block["type"] == "tool_use" and not isinstance(block.get("input"), dict)
    return {key: value for key, value in block.items() if value is not None} | ({"input": {}} if malformed else {})
