"""The rules language: a subset of Python that is parsed, type-checked and compiled. See docs/rules.md.

`checker.scope.Scope` checks text into the typed nodes of `tree`, `llvm.compiler.Compiler` compiles those,
and a `machine.Machine` runs it.
"""
