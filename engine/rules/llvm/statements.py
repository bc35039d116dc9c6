"""Emits statements and the bodies of functions."""

from engine.rules import tree
from engine.rules.llvm.builder import INT, Label
from engine.rules.llvm.expressions import ExpressionEmitter
from engine.rules.llvm.unit import Variant

NO_NUMBER, RETURNED_NUMBER = INT(0), INT(1)


class Emitter(ExpressionEmitter):
    result_kind = tree.Kind.INTEGER

    def perform(self, block: tree.Block) -> None:
        """Emit a whole `do`, fuel and all."""
        if block:
            self.builder.pay(self.begin(*block), block[0].at)
            self._block(block)

    def define(self, variant: Variant) -> None:
        function, self.counts_iterations, self.memory.log = variant.function, variant.counts_iterations, variant.log
        self.result_kind = function.kind or tree.Kind.INTEGER
        if charge := self.unit.costs.charges.get(function):
            self.builder.burn(charge, function.at)
        count = len(function.parameters)
        for parameter, argument in zip(function.parameters, self.builder.arguments[:count], strict=True):
            self.memory.write(parameter, (), argument, function.at)
        self.memory.shared = dict(
            zip(function.borrowed + function.results, self.builder.arguments[count:], strict=True)
        )
        self._block(function.body)
        self.builder.ret(NO_NUMBER)

    def _block(self, block: tree.Block, latch: Label = None, after_loop: Label = None) -> None:
        builder = self.builder
        for node in block:
            match node:
                case tree.Assign(target=target):
                    value = self.as_kind(node.value, target.kind)
                    self.memory.write(target.variable, [self.value(index) for index in target.indexes], value, node.at)
                case tree.Allocate():
                    self.memory.allocate(node.variable)
                case tree.Perform():
                    self.call(node.call, needs_value=False)
                case tree.If():
                    self._if(node, latch, after_loop)
                case tree.While():
                    self._while(node)
                case tree.For():
                    self._for(node)
                case tree.Break():
                    builder.branch(after_loop)
                case tree.Continue():
                    builder.branch(latch)
                case tree.Return():
                    if node.value is not None:
                        builder.store(self.as_kind(node.value, self.result_kind), builder.out)
                    builder.ret(NO_NUMBER if node.value is None else RETURNED_NUMBER)
            if builder.block.is_terminated:
                builder.position_at_end(builder.label())  # Never reached, but whatever follows needs a block.
                return

    def _if(self, node: tree.If, latch: Label, after_loop: Label) -> None:
        builder = self.builder
        done = builder.label()
        for condition, body in node.branches:
            self.test(condition, otherwise := builder.label())
            self._block(body, latch, after_loop)
            builder.branch(done)
            builder.position_at_end(otherwise)
        self._block(node.otherwise, latch, after_loop)
        builder.enter(done)

    def _while(self, node: tree.While) -> None:
        builder = self.builder
        top, done = builder.label(), builder.label()
        builder.enter(top)
        self.test(node.condition, done)
        self.meter_iteration(node)
        self._block(node.body, top, done)
        builder.branch(top)
        builder.position_at_end(done)

    def _for(self, node: tree.For) -> None:
        done = self.builder.label()
        with self.clauses(node.clauses) as latch:
            self._block(node.body, latch, done)
        self.builder.enter(done)
