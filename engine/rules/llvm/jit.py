"""Turns an LLVM module into machine code for this processor."""

import functools
import weakref
from typing import Any

from llvmlite import binding, ir

# Optimising takes time that grows faster than the code, so the larger the module, the less is done.
MOST_INSTRUCTIONS_OPTIMISED = 6_000
MOST_INSTRUCTIONS_TIDIED = 20_000


class Engine:
    """Owns some machine code. It has an LLVM context of its own, so that freeing it gives everything back."""

    def __init__(self, context: Any, engine: Any) -> None:
        self._engine = engine
        weakref.finalize(self, _close, engine, context).atexit = False  # A thread may still be running the code.

    def address(self, function: str) -> int:
        return int(self._engine.get_function_address(function))


def _close(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


@functools.cache
def _host() -> tuple[Any, str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target, binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def compile_module(source: ir.Module, instructions: int) -> Engine:
    target, processor, features = _host()
    level = 2 if instructions <= MOST_INSTRUCTIONS_OPTIMISED else 1 if instructions <= MOST_INSTRUCTIONS_TIDIED else 0
    machine = target.create_target_machine(processor, features, opt=level, jit=True)
    source.triple, source.data_layout = machine.triple, str(machine.target_data)
    context = binding.create_context()
    module = binding.parse_assembly(str(source), context)
    module.verify()
    if level:
        _optimise(module, machine, fully=level == 2)
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return Engine(context, engine)


def _optimise(module: Any, machine: Any, *, fully: bool) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    # These multiply the time to compile, and gain little on loops as short and as full of checks as those of rules.
    tuning.loop_unrolling = tuning.loop_interleaving = tuning.loop_vectorization = tuning.slp_vectorization = False
    builder = binding.create_pass_builder(machine, tuning)
    if fully:
        passes = builder.getModulePassManager()
    else:
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)
