"""The rules language: a subset of Python that is parsed, checked into a typed tree, and compiled. See docs/rules.md.

`scope.Scope` checks text into the nodes of `tree`, and `llvm.assembly.Assembly` turns those into machine code.
"""
