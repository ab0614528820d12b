"""The variables that a script leaves behind."""

import re
from typing import Any, NamedTuple

from slipangle.core.errors import InputError
from slipangle.formats.matlab.expressions import NAME, Other, Unknown, evaluate
from slipangle.formats.matlab.statements import Statement, require_shallow, statements

_KEYWORD = re.compile(r"(for|parfor|while|if|switch|try|function|end(?:if|for|while|switch|function)?|return)\b")
_BRANCH = re.compile(r"(?:else|otherwise|catch)\s+")
_ASSIGNMENT = re.compile(rf"({NAME})\s*=(?!=)(.*)", re.DOTALL)
_PART_CHANGED = re.compile(rf"({NAME})\s*(?:[({{][^=]*|[-+*/])=(?!=)")
_SEVERAL = re.compile(r"\[([^\]]*)\]\s*=(?!=)\s*(\w*)")
_ON_THE_SAME_LINE = re.compile(rf"(?<![\w.])({NAME})\s*=(?!=)")
_CLEAR = re.compile(r"clear(?:vars)?((?:\s+\w+)*)")


class Variable(NamedTuple):
    value: Any
    line: int
    reused_on: int | None = None
    """A later line that takes the name for something that is no number, as ``for i = 1:3`` does."""


def read_variables(script: str, source: str) -> dict[str, Variable]:
    """By name, where a struct's field is named as in ``veh.mass``."""
    workspace = _Workspace()
    blocks: list[Statement] = []
    for count, statement in enumerate(statements(script, source)):
        keyword = match[1] if (match := _KEYWORD.match(statement.text)) else ""
        if keyword == "function" and count == 0:
            continue  # a function that returns the parameters reads like a script
        if keyword == "function" or (not blocks and keyword.startswith(("end", "return"))):
            break
        if keyword.startswith("end"):
            blocks.pop()
        elif keyword and keyword != "return":
            blocks.append(statement)
            require_shallow(len(blocks), source, statement.line)
            for place, name in enumerate(_ON_THE_SAME_LINE.findall(statement.text)):
                counter = place == 0 and keyword.endswith("for")
                workspace.assign(name, Other() if counter else _conditional(statement), statement.line)
        else:
            workspace.take(statement, _conditional(blocks[0]) if blocks else None)
    if blocks:
        raise InputError(f"{source} line {blocks[0].line}: this block has no end. Was the file cut short?")
    return {name: variable for group in workspace.groups.values() for name, variable in group.items()}


def _conditional(block: Statement) -> Unknown:
    return Unknown(f"it is set inside the block that begins on line {block.line}, and a script is never run")


def _holds_or_held_a_number(variable: Variable) -> bool:
    return variable.value.was_a_number if isinstance(variable.value, Unknown) else isinstance(variable.value, float)


class _Workspace:
    def __init__(self) -> None:
        self.groups: dict[str, dict[str, Variable]] = {}
        """Variables by the first part of their name."""

    def take(self, statement: Statement, conditional: Unknown | None) -> None:
        line, text = statement.line, _BRANCH.sub("", statement.text, count=1) if conditional else statement.text
        if match := _ASSIGNMENT.fullmatch(text):
            value = evaluate(match[2].strip(), self.look_up)
            self.assign(match[1], conditional if conditional and not isinstance(value, Other | list) else value, line)
        elif match := _SEVERAL.match(text):
            for name in re.findall(NAME, match[1]):
                self.assign(name, Other() if match[2] == "size" else Unknown(f"it calls {match[2]}"), line)
        elif match := _PART_CHANGED.match(text):
            known = isinstance(self.look_up(match[1]), float | list | Unknown)
            self.assign(match[1], Unknown("it is changed in place") if known else Other(), line)
        elif not conditional and (match := _CLEAR.fullmatch(text)):
            if match[1].strip() in ("", "all", "variables"):
                self.groups.clear()
            for name in match[1].split():
                self.groups.pop(name, None)

    def look_up(self, name: str) -> Any:
        variable = self.groups.get(name.partition(".")[0], {}).get(name)
        return None if variable is None else Other() if variable.reused_on else variable.value

    def assign(self, name: str, value: Any, line: int) -> None:
        group = self.groups.setdefault(name.partition(".")[0], {})
        earlier = group.get(name)
        if isinstance(value, dict):
            for field, inner in value.items():
                self.assign(f"{name}.{field}", inner, line)
        elif isinstance(value, float) or earlier is None or not _holds_or_held_a_number(earlier):
            group[name] = Variable(value, line)
        elif isinstance(value, Unknown):
            group[name] = Variable(value._replace(was_a_number=True), line)
        else:
            group[name] = earlier._replace(reused_on=line)
