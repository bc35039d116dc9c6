"""Cython's pure-Python mode as mypy sees it. Cython checks the C types itself, so here they are `Any`."""

import builtins
from collections.abc import Callable
from typing import Any, TypeVar

_T = TypeVar("_T")

bint: Any
char: Any
schar: Any
uchar: Any
short: Any
ushort: Any
int: Any
uint: Any
longlong: Any
ulonglong: Any
float: Any
double: Any
size_t: Any
Py_ssize_t: Any
void: Any

p_char: Any
p_schar: Any
p_uchar: Any
p_short: Any
p_ushort: Any
p_int: Any
p_uint: Any
p_longlong: Any
p_ulonglong: Any
p_float: Any
p_const_float: Any
p_double: Any
p_void: Any

const: Any
pointer: Any
NULL: Any
gil: Any

class _Nogil:
    def __call__(self, function: _T) -> _T: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *details: object) -> None: ...

nogil: _Nogil

def cclass(cls: _T) -> _T: ...
def cfunc(function: _T) -> _T: ...
def ccall(function: _T) -> _T: ...
def final(target: _T) -> _T: ...
def no_gc_clear(cls: _T) -> _T: ...
def inline(function: _T) -> _T: ...
def exceptval(value: object = ..., *, check: builtins.bool = ...) -> Callable[[_T], _T]: ...
def declare(kind: Any, value: Any = ..., *, visibility: str = ...) -> Any: ...
def struct(**members: Any) -> Any: ...
def typedef(kind: Any) -> Any: ...
def cast(kind: Any, value: Any) -> Any: ...
def address(value: Any) -> Any: ...
def sizeof(value: Any) -> Any: ...
def likely(condition: _T) -> _T: ...
def unlikely(condition: _T) -> _T: ...
