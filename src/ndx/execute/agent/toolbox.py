"""From a model's tool call to its result. Whatever the model wrote, the answer is a result that it can act on."""

import msgspec

from ndx.execute.agent import codemod_tools, tools
from ndx.execute.agent.workbench import ToolError, Workbench
from ndx.languages.editor import CannotEditError
from ndx.model.agents import ToolCall, ToolResult

ACTIONS: tuple[type[tools.Action], ...] = (
    tools.ListFiles,
    tools.ReadFile,
    tools.Search,
    tools.FindReferences,
    tools.EditFile,
    tools.ReplaceLines,
    tools.WriteFile,
    tools.DeleteFile,
    codemod_tools.MoveDefinitions,
    codemod_tools.MoveFile,
    codemod_tools.RemoveDefinitions,
    codemod_tools.MergeDefinition,
    codemod_tools.DropImports,
    codemod_tools.MakeTypeOnly,
    codemod_tools.ImportDirectly,
    tools.StartOver,
    tools.AskGate,
    tools.Finish,
    tools.GiveUp,
)
TOOLS = tuple(action.tool() for action in ACTIONS)
_BY_NAME = {tool.name: action for tool, action in zip(TOOLS, ACTIONS, strict=True)}


def perform(call: ToolCall, bench: Workbench) -> ToolResult | tools.Finish | tools.GiveUp:
    if call.name not in _BY_NAME:
        return ToolResult(call, f"Error: there is no such tool. There are: {', '.join(_BY_NAME)}.", failed=True)
    try:
        action = msgspec.json.decode(call.arguments or "{}", type=_BY_NAME[call.name], strict=False)
    except msgspec.DecodeError as error:
        return ToolResult(call, f"Error: the arguments do not fit `{call.name}`. {error}", failed=True)
    if isinstance(action, tools.Finish | tools.GiveUp):
        return action
    try:
        # A file that is not UTF-8 leaves surrogates, which no API takes.
        return ToolResult(call, action.run(bench).encode(errors="replace").decode())
    except (ToolError, CannotEditError) as error:
        return ToolResult(call, f"Error: {error}", failed=True)
