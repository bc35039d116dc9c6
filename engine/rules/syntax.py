"""Parses a field's text with `ast`. Nothing is ever run."""

import ast
import keyword
import textwrap
import unicodedata
import warnings
from dataclasses import dataclass
from typing import Any

from engine.errors import Invalid, Place, quote
from engine.rules.tree import Location

DEEPEST_NESTING = 100
LONGEST_NAME = 64
TOO_DEEP = f"This is nested deeper than {DEEPEST_NESTING} levels, or is too long a chain. Split it up."


@dataclass(frozen=True)
class SourceMap:
    """Maps the parser's positions back to the text as it was sent."""

    place: Place
    lines_added: int = 0
    columns_removed: int = 0

    def at(self, node: Any) -> Location:
        return self.position(node.lineno, node.col_offset + 1)

    def position(self, line: int, column: int) -> Location:
        return Location(self.place, max(1, line - self.lines_added), column + self.columns_removed)


def text_of(written: object, place: Place) -> str:
    """Return the text of a field, which is a string or a list of lines. A number stands for itself."""
    if isinstance(written, int | float):
        return repr(written)
    if isinstance(written, str):
        written = [written]
    elif not isinstance(written, list):
        raise Invalid(f"Expected a string or a list of lines, not {quote(written)}.", *place)
    for index, line in enumerate(written):
        if not isinstance(line, str):
            raise Invalid(f"Expected a line of text, not {quote(line)}.", *place, index)
    return "\n".join(written).removeprefix("\ufeff").replace("\r\n", "\n")


def parse_block(text: str, place: Place) -> tuple[list[ast.stmt], SourceMap]:
    flush = textwrap.dedent(text)
    margins = (len(old) - len(new) for old, new in zip(text.split("\n"), flush.split("\n"), strict=True) if new)
    source = SourceMap(place, columns_removed=next(margins, 0))
    return _parse(flush, "exec", source).body, source


def parse_expression(text: str, place: Place) -> tuple[ast.expr, SourceMap]:
    if not text.strip():
        raise Invalid("Expected an expression, and this is empty.", *place)
    if "\n" not in text.rstrip():
        source = SourceMap(place, columns_removed=len(text) - len(text.lstrip()))
        return _parse(text.strip(), "eval", source).body, source
    source = SourceMap(place, lines_added=1)
    parsed = _parse(f"(\n{text}\n)", "eval", source).body  # The brackets let it run over several lines.
    if parsed.lineno == 1:
        raise source.position(1, 1).error("Expected one expression, with matching brackets.")
    return parsed, source


def _parse(text: str, mode: str, source: SourceMap) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode=mode)
    except SyntaxError as error:
        hint = " This field takes an expression; to compare, write ==." if _assigns(error, mode) else ""
        detail = f"{error.msg[:1].upper()}{error.msg[1:200].rstrip('.')}{'' if error.msg.endswith('?') else '.'}"
        raise source.position(error.lineno or 1, error.offset or 1).error(detail + hint) from None
    except (RecursionError, MemoryError):
        raise source.position(1, 1).error(TOO_DEEP) from None
    except ValueError:
        raise source.position(1, 1).error("The text holds a character that cannot be read.") from None


def _assigns(error: SyntaxError, mode: str) -> bool:
    return mode == "eval" and (error.text or "")[(error.offset or 1) - 1 :].startswith("=")


def check_name(name: str, *place: str | int) -> None:
    """Raise `Invalid` unless rules could refer to something by this name."""
    if keyword.iskeyword(name):
        raise Invalid(f"{quote(name)} is a keyword of the language. Choose another name.", *place)
    if not name.isidentifier() or len(name) > LONGEST_NAME or not unicodedata.is_normalized("NFKC", name):
        rule = f"up to {LONGEST_NAME} letters, digits and underscores, and does not start with a digit"
        raise Invalid(f"{quote(name)} cannot be a name: a name has {rule}.", *place)


_REFUSED: dict[type, str] = {
    ast.Attribute: "An attribute",
    ast.Import: "An import",
    ast.ImportFrom: "An import",
    ast.Lambda: "A lambda",
    ast.JoinedStr: "A string",
    ast.Dict: "A dictionary",
    ast.DictComp: "A dictionary",
    ast.Set: "A set",
    ast.SetComp: "A set",
    ast.NamedExpr: "The := operator",
    ast.Starred: "Unpacking with *",
    ast.AnnAssign: "An annotation",
    ast.ClassDef: "A class",
    ast.FunctionDef: "A def outside the top level of `functions`",
    ast.ListComp: "A comprehension outside an assignment, sum, any, all, min and max",
    ast.GeneratorExp: "A generator outside sum, any, all, min and max",
    ast.Is: "The operator `is` (write ==)",
    ast.IsNot: "The operator `is not` (write !=)",
    ast.Invert: "The operator ~ (write -1 - x)",
    ast.MatMult: "The operator @",
}


def not_in_the_language(node: ast.AST, at: Location) -> Invalid:
    what = _REFUSED.get(type(node), f"`{type(node).__name__.lower()}`")
    return at.error(f"{what} is not part of the rules language.")
