"""A digest of some rules' text, and of the functions and constants that it uses, without comments or layout.

It is taken of the parsed text. The checked tree would not do: stored models must outlive changes to the compiler.
"""

import ast
import hashlib

from engine.rules import syntax
from engine.rules.checker.scope import Scope

# These differ between versions of Python, or say nothing of the meaning.
IGNORED_FIELDS = {"ctx", "kind", "type_comment", "type_params"}


class SourceDigest:
    def __init__(self, scope: Scope) -> None:
        self._symbols = scope.symbols
        self._used: dict[str, object] = {}

    def of(self, parts: object) -> str:
        """Digest some plain values, among which are the forms that `expression` and `block` gave."""
        return hashlib.sha256(repr([parts, sorted(self._used.items())]).encode()).hexdigest()[:32]

    def block(self, written: object) -> object:
        return self._form(syntax.parse_block(syntax.text_of(written, ()), ())[0])

    def expression(self, written: object) -> object:
        return self._form(syntax.parse_expression(syntax.text_of(written, ()), ())[0])

    def _form(self, root: object) -> list[object]:
        """List a syntax tree in preorder. A long sum is too deep for recursion."""
        form: list[object] = []
        pending = [root]
        while pending:
            part = pending.pop()
            if isinstance(part, ast.AST):
                form.append(type(part).__name__)
                pending += [value for name, value in sorted(ast.iter_fields(part)) if name not in IGNORED_FIELDS]
                if isinstance(part, ast.Name):
                    self._note(part.id)
            elif isinstance(part, list):
                form.append([len(part)])
                pending += part
            else:
                form.append(part)
        return form

    def _note(self, name: str) -> None:
        if name in self._used:
            return
        self._used[name] = None
        variable, definition = self._symbols.variables.get(name), self._symbols.definitions.get(name)
        tables = [variable, *variable.lengths] if variable else []
        self._used[name] = (
            [each.values.tolist() for each in tables if each and each.values is not None],
            definition and self._form(definition[0]),
        )
