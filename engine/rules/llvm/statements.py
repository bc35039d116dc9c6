"""Emits statements and the bodies of functions."""

from engine.rules import tree
from engine.rules.llvm.expressions import ExpressionEmitter
from engine.rules.llvm.writer import INT, Label

NO_NUMBER, RETURNED_NUMBER = INT(0), INT(1)


class Emitter(ExpressionEmitter):
    result_kind = tree.Kind.INTEGER

    def perform(self, block: tree.Block) -> None:
        """Emit a whole `do`, fuel and all."""
        if block:
            self.writer.pay(self.begin(*block), block[0].at)
            self._block(block)

    def define(self, function: tree.Function, counts_turns: bool) -> None:
        self.counts_turns = counts_turns
        self.result_kind = function.kind or tree.Kind.INTEGER
        if toll := self.assembly.costs.tolls.get(function):
            self.writer.burn(toll, function.at)
        for parameter, argument in zip(function.parameters, self.writer.arguments, strict=True):
            self.memory.write(parameter, (), argument, function.at)
        self._block(function.body)
        self.writer.ret(NO_NUMBER)

    def _block(self, block: tree.Block, next_turn: Label = None, after_loop: Label = None) -> None:
        writer = self.writer
        for node in block:
            match node:
                case tree.Assign(target=target):
                    value = self.as_kind(node.value, target.kind)
                    self.memory.write(target.variable, [self.value(index) for index in target.indexes], value, node.at)
                case tree.Perform():
                    self.call(node.call, needs_value=False)
                case tree.If():
                    self._if(node, next_turn, after_loop)
                case tree.While():
                    self._while(node)
                case tree.For():
                    self._for(node)
                case tree.Break():
                    writer.branch(after_loop)
                case tree.Continue():
                    writer.branch(next_turn)
                case tree.Return():
                    if node.value is not None:
                        writer.store(self.as_kind(node.value, self.result_kind), writer.out)
                    writer.ret(NO_NUMBER if node.value is None else RETURNED_NUMBER)
            if writer.block.is_terminated:
                writer.position_at_end(writer.label())  # Never reached, but whatever follows needs a block.
                return

    def _if(self, node: tree.If, next_turn: Label, after_loop: Label) -> None:
        writer = self.writer
        done = writer.label()
        for condition, body in node.branches:
            self.test(condition, otherwise := writer.label())
            self._block(body, next_turn, after_loop)
            writer.branch(done)
            writer.position_at_end(otherwise)
        self._block(node.otherwise, next_turn, after_loop)
        writer.enter(done)

    def _while(self, node: tree.While) -> None:
        writer = self.writer
        top, done = writer.label(), writer.label()
        writer.enter(top)
        self.test(node.condition, done)
        self.turn(node)
        self._block(node.body, top, done)
        writer.branch(top)
        writer.position_at_end(done)

    def _for(self, node: tree.For) -> None:
        done = self.writer.label()
        with self.clauses(node.clauses) as next_turn:
            self._block(node.body, next_turn, done)
        self.writer.enter(done)
