"""OpenAI's two formats. Its own recent models call tools only in Responses; compatible servers speak Chat."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
import openai

from ndx.model.agents import Reply, Tool, ToolCall, ToolResult


# The SDK does not validate replies, and compatible servers leave fields out, so these say what we rely on.
class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Function(msgspec.Struct):
    name: str = ""
    arguments: Any = ""


class _Call(msgspec.Struct):
    function: _Function
    id: str | None = None


class _Choice(msgspec.Struct):
    message: dict[str, Any]
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Usage | None = None


class _Item(msgspec.Struct):
    type: str
    call_id: str = ""
    name: str = ""
    arguments: str = ""
    content: list[dict[str, Any]] | None = None


class _Response(msgspec.Struct):
    output: list[dict[str, Any]]
    status: str | None = None
    usage: _Usage | None = None


@dataclass
class Chat:
    client: openai.OpenAI
    model: str
    instructions: str
    tools: Sequence[Tool]
    history: list[Any] = field(default_factory=list)

    def answer(self, result: ToolResult) -> None:
        self.history.append({"role": "tool", "tool_call_id": result.call.id, "content": result.text})

    def reply(self, max_tokens: int, seconds: float) -> Reply:
        response = self.client.chat.completions.with_raw_response.create(
            model=self.model,
            messages=[{"role": "system", "content": self.instructions}, *self.history],
            tools=[
                {
                    "type": "function",
                    "function": {"name": t.name, "description": t.description, "parameters": t.parameters},
                }
                for t in self.tools
            ],
            max_completion_tokens=max_tokens,
            timeout=seconds,
        )
        completion = msgspec.json.decode(response.http_response.read(), type=_Completion)
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            return _reply(completion.usage, truncated=True)
        text = str(choice.message.get("content") or "")
        written = choice.message.get("tool_calls") or []
        calls = [self._call(call, number) for number, call in enumerate(msgspec.convert(written, list[_Call]))]
        # Some servers put a signature beside a call, or reasoning beside the text, and need it back.
        echoed = [
            raw | {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": _sendable(c.arguments)}}
            for raw, c in zip(written, calls, strict=True)
        ]
        extras = {"tool_calls": echoed, "reasoning_content": choice.message.get("reasoning_content")}
        if text or calls:
            self.history.append({"role": "assistant", "content": text} | {k: v for k, v in extras.items() if v})
        return _reply(completion.usage, text, calls)

    def _call(self, call: _Call, number: int) -> ToolCall:
        arguments = call.function.arguments
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        return ToolCall(call.id or f"call_{len(self.history)}_{number}", call.function.name, text)


@dataclass
class Responses:
    client: openai.OpenAI
    model: str
    instructions: str
    tools: Sequence[Tool]
    history: list[Any] = field(default_factory=list)

    def answer(self, result: ToolResult) -> None:
        self.history.append({"type": "function_call_output", "call_id": result.call.id, "output": result.text})

    def reply(self, max_tokens: int, seconds: float) -> Reply:
        raw = self.client.responses.with_raw_response.create(
            model=self.model,
            instructions=self.instructions,
            input=self.history,
            tools=[
                {
                    "type": "function",
                    "name": t.name,
                    "description": t.description,
                    "parameters": t.parameters,
                    "strict": False,
                }
                for t in self.tools
            ],
            max_output_tokens=max_tokens,
            # The user's code is not to be kept on the server, so the model's reasoning travels with us.
            store=False,
            include=["reasoning.encrypted_content"],
            prompt_cache_key="ndx",
            timeout=seconds,
        )
        response = msgspec.json.decode(raw.http_response.read(), type=_Response)
        if response.status == "incomplete":
            return _reply(response.usage, truncated=True)
        items = msgspec.convert(response.output, list[_Item])
        for item, sent in zip(items, response.output, strict=True):
            mended = {"arguments": _sendable(item.arguments)} if item.type == "function_call" else {}
            self.history.append({key: value for key, value in sent.items() if value is not None} | mended)
        text = "".join(str(part.get("text", "")) for i in items if i.type == "message" for part in i.content or ())
        calls = [ToolCall(item.call_id, item.name, item.arguments) for item in items if item.type == "function_call"]
        return _reply(response.usage, text, calls)


def _reply(usage: _Usage | None, text: str = "", calls: Sequence[ToolCall] = (), truncated: bool = False) -> Reply:
    usage = usage or _Usage()
    return Reply(
        text=text,
        calls=tuple(calls),
        truncated=truncated,
        input_tokens=usage.prompt_tokens or usage.input_tokens or 0,
        output_tokens=usage.completion_tokens or usage.output_tokens or 0,
    )


def _sendable(arguments: str) -> str:
    """Servers parse the calls in the history, so one malformed call would fail every later request."""
    try:
        msgspec.json.decode(arguments, type=dict)
    except msgspec.DecodeError:
        return "{}"
    return arguments
