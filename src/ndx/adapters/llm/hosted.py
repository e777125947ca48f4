"""A model behind an endpoint."""

from collections.abc import Sequence
from dataclasses import dataclass

from ndx.adapters.llm.endpoint import Endpoint
from ndx.model.agents import Conversation, Tool


@dataclass(frozen=True)
class HostedModel:
    endpoint: Endpoint

    @property
    def name(self) -> str:
        return self.endpoint.name

    def start(self, instructions: str, tools: Sequence[Tool]) -> Conversation:
        # Each SDK takes seconds to import, and many runs have no task for it.
        if self.endpoint.provider == "anthropic":
            from ndx.adapters.llm.anthropic_api import Messages

            return Messages(self.endpoint, instructions, tools)
        from ndx.adapters.llm.openai_api import OpenAIConversation

        return OpenAIConversation(self.endpoint, instructions, tools)
