"""Compiles an LLVM module to object code for this processor, once for all processes, and loads it."""

import ctypes
import functools
import hashlib
import threading
import weakref
from collections.abc import Mapping
from typing import Any

from llvmlite import binding, ir
from llvmlite.binding.newpassmanagers import NewPassManager
from numpy.typing import NDArray

from engine.prepared import PREPARED, Codec

# Optimising takes time that grows faster than the code, so the larger the module, the less is done.
MOST_INSTRUCTIONS_OPTIMISED = 12_000
MOST_INSTRUCTIONS_SIMPLIFIED = 30_000
ENGINE_BYTES = 128 << 10  # An execution engine, its context and its pages, with no code in it.

OBJECT_FILE = Codec(lambda content: {"object": bytes(content)}, lambda parts: memoryview(parts["object"]))
_COMPILING = threading.Lock()  # A target machine serves one thread at a time.


class LoadedCode:
    """Object code in executable memory, which is given back when this is dropped.

    `tables` maps the names of pointers in the code to the arrays that they are to point at.
    """

    def __init__(self, object_file: memoryview, tables: Mapping[str, NDArray[Any]]) -> None:
        context = binding.create_context()
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly("", context), _new_target_machine(0))
        # Not at exit, when a thread may still be running the code.
        weakref.finalize(self, _close, self._engine, context).atexit = False
        self._engine.add_object_file(binding.ObjectFileRef.from_data(bytes(object_file)))
        self._engine.finalize_object()
        self._tables = tables
        for name, table in tables.items():
            ctypes.c_void_p.from_address(self._engine.get_global_value_address(name)).value = table.ctypes.data
        self.nbytes = ENGINE_BYTES + 2 * object_file.nbytes

    def address(self, function: str) -> int:
        return int(self._engine.get_function_address(function))


def _close(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


def object_code(module: ir.Module, instructions: int) -> memoryview:
    """Return a module's object file. It is stored under the module's text, so no change to deepen can make it stale."""
    target, processor, features = _host()
    level = (instructions <= MOST_INSTRUCTIONS_OPTIMISED) + (instructions <= MOST_INSTRUCTIONS_SIMPLIFIED)
    machine = _target_machine(level)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    text = str(module)
    digest = hashlib.sha256(f"{binding.llvm_version_info} {target.name} {processor} {features} {text}".encode())
    return PREPARED.get(("object code", digest.hexdigest(), level), lambda: _compile(text, level), OBJECT_FILE)


@functools.cache
def _host() -> tuple[Any, str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target, binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def has_fast_bit_deposit() -> bool:
    """AMD's processors before Zen 3 have `pdep`, but in microcode."""
    _, processor, features = _host()
    return "+bmi2" in features.split(",") and processor not in ("bdver4", "znver1", "znver2")


def _new_target_machine(level: int) -> Any:
    target, processor, features = _host()
    return target.create_target_machine(processor, features, opt=level, jit=True)


_target_machine = functools.cache(_new_target_machine)


def _compile(text: str, level: int) -> memoryview:
    with _COMPILING, binding.create_context() as context, binding.parse_assembly(text, context) as module:
        module.verify()
        if level:
            _optimise(module, _target_machine(level), fully=level == 2)
        return memoryview(_target_machine(level).emit_object(module))


def _optimise(module: Any, machine: Any, *, fully: bool) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    # These multiply the time to compile, and gain little on loops as short and as full of checks as those of rules.
    tuning.loop_unrolling = tuning.loop_interleaving = tuning.loop_vectorization = tuning.slp_vectorization = False
    with binding.create_pass_builder(machine, tuning) as builder:
        if fully:
            passes = builder.getModulePassManager()
        else:
            passes = binding.create_new_module_pass_manager()
            passes.add_sroa_pass()
            passes.add_simplify_cfg_pass()
        passes.run(module, builder)
        # In llvmlite 0.50 a pass manager's `close` finds its other base class's empty `_dispose`, and leaks 56 kB.
        NewPassManager._dispose(passes)
        passes.detach()
