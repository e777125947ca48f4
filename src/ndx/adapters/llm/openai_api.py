"""OpenAI's API, and servers that are compatible with it."""

from collections.abc import Sequence

import msgspec
import openai

from ndx.adapters.llm import failures
from ndx.adapters.llm.endpoint import Endpoint
from ndx.adapters.llm.openai_formats import Chat, Responses
from ndx.model.agents import Failure, Reply, Tool, ToolResult


class OpenAIConversation:
    def __init__(self, endpoint: Endpoint, instructions: str, tools: Sequence[Tool]) -> None:
        self._endpoint = endpoint
        client = openai.OpenAI(api_key=endpoint.key, base_url=endpoint.base_url or None, max_retries=0)
        spoken = Chat if endpoint.base_url else Responses
        self._format: Chat | Responses = spoken(client, endpoint.model, instructions, tools)

    def say(self, text: str) -> None:
        history = self._format.history
        if history and history[-1].get("role") == "user":
            # Some chat templates insist that the roles take turns.
            text = f"{history.pop()['content']}\n\n{text}"
        history.append({"role": "user", "content": text})

    def answer(self, results: Sequence[ToolResult]) -> None:
        for result in results:
            self._format.answer(result)

    def reply(self, max_tokens: int, seconds: float) -> Reply | Failure:
        try:
            return self._format.reply(max_tokens, seconds)
        except openai.APIStatusError as error:
            old = self._format
            if isinstance(old, Chat) and len(old.history) == 1 and "v1/responses" in str(error.body):
                # A gateway in front of one of OpenAI's own models.
                self._format = Responses(old.client, old.model, old.instructions, old.tools, old.history)
                return self.reply(max_tokens, seconds)
            return failures.refused(self._endpoint, error.status_code, error.body, error.response.headers)
        except openai.APIConnectionError as error:
            return failures.unreachable(self._endpoint, isinstance(error, openai.APITimeoutError))
        except (msgspec.DecodeError, UnicodeDecodeError):
            return failures.garbled(self._endpoint)
