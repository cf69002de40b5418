"""The values of a thread's expressions, and the accesses that they make."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random

import tree
from arithmetic import after_atomic, apply, convert
from machine import Address, Arbitrary, Choice, ExcludedError, Memory, Outcome, UnfitError
from ordering import Actor, Mailbox, Phases
from tree import BOTH_SPACES, Expr, Integer, Kernel, Language, Query, Space

Value = int | Address
Pair = tuple[int, int]


class Shared:
    """What the threads of one run have in common."""

    def __init__(
        self,
        kernel: Kernel,
        choose: Callable[[Choice, Sequence[int]], int],
        shuffler: Random | None,
    ) -> None:
        self.kernel = kernel
        self.choose = choose
        self.shuffler = shuffler
        self.outcome = Outcome()
        self.block = self.grid = (1, 1)
        self.sub_group: int | None = None
        self.statements = 0
        # How often an atomic has changed memory, and how often a thread has polled in vain.
        self.changes = self.polls = 0
        # For each cell, who has changed it atomically, and where.
        self.atomics: dict[Address, list[tuple[Actor, tree.Atomic]]] = defaultdict(list)
        self.mailboxes: dict[Address, Mailbox] = {}
        self.phases: dict[Address, Phases] = {}
        self.entries: dict[Memory, dict[int, int]] = defaultdict(dict)
        # With the number of the group and the value.
        self.claims: list[tuple[tree.AssertOfPairs, int, int]] = []
        nothing = tree.Variable(tree.Pointer(tree.UINT, Space.GLOBAL), "null")
        self.null = Address(Memory(tree.Array(nothing, 0), ""), 0)


class Evaluator:
    def __init__(
        self, shared: Shared, group: int, group_id: Pair, local_id: Pair, names: dict[str, Value]
    ) -> None:
        self.shared = shared
        self.actor = Actor(group)
        self.lane = local_id[0] + shared.block[0] * local_id[1]
        global_x = shared.kernel.launch.offset + group_id[0] * shared.block[0] + local_id[0]
        self.queries: dict[Query, Sequence[int]] = {
            Query.LOCAL_ID: local_id,
            Query.GROUP_ID: group_id,
            Query.LOCAL_SIZE: shared.block,
            Query.GROUP_COUNT: shared.grid,
            Query.GLOBAL_ID: [global_x],
            Query.SUB_GROUP_ID: [self.lane // (shared.sub_group or 1)],
            Query.SUB_GROUP_SIZE: [shared.sub_group or 1],
        }
        # Names are unique within a kernel and nothing recurses, so one table serves all scopes.
        self.variables = names

    def number(self, node: Expr) -> int:
        value = self.value(node)
        assert isinstance(value, int)
        return value

    def decisive(self, node: Expr) -> int:
        """The value of a condition or an index."""
        value = self.number(node)
        self.shared.outcome.incomplete |= isinstance(value, Arbitrary)
        return int(value)

    def converted(self, node: Expr, kind: tree.Type) -> Value:
        return convert(self.number(node), kind) if isinstance(kind, Integer) else self.value(node)

    def moved(self, base: Expr, elements: int, stride: int | None = None) -> Address:
        start = self.value(base)
        assert isinstance(start, Address)
        stride = stride or tree.pointer(base.type).element.size
        return Address(start.memory, start.offset + tree.LONG.wrap(elements) * stride)

    def locate(self, node: tree.Element, size: int | None = None) -> tuple[Memory, int, int]:
        """The memory, the offset and the size of an element that is about to be accessed."""
        assert not isinstance(node.type, tree.Pointer)
        index = self.decisive(node.index)
        if node.column:
            columns = self.moved(node.base, 0).memory.array.columns or 1
            column = self.decisive(node.column)
            if not (0 <= column < columns and 0 <= index < 1 << 31):
                self.shared.outcome.debatable.add("out-of-bounds")
            index = index * columns + column
        # Lockstep takes such an index to have wrapped below zero, though a buffer could be as long.
        if 1 << 31 <= index < 1 << 32:
            self.shared.outcome.debatable.add("out-of-bounds")
        address = self.moved(node.base, index)
        offset = address.offset
        if abs(offset) >= 1 << 48:
            raise UnfitError("an offset beyond any address space")
        record = tree.pointer(node.base.type).element
        if node.member and isinstance(record, tree.Record):
            offset += record.member(node.member)[0]
        size = size or node.type.size
        if not address.memory.holds(offset, size):
            self.shared.outcome.defects.add("out-of-bounds")
        return address.memory, offset, size

    def binary(self, node: tree.Binary) -> Value:
        symbol, left, right = node.symbol, node.left, node.right
        if symbol == "&&":
            return int(bool(self.decisive(left) and self.decisive(right)))
        if symbol == "||":
            return int(bool(self.decisive(left) or self.decisive(right)))
        if isinstance(node.type, tree.Pointer):
            return self.moved(left, self.decisive(right) * (1 if symbol == "+" else -1))
        if isinstance(left.type, tree.Pointer):
            a, b = self.moved(left, 0), self.moved(right, 0)
            if a.memory is not b.memory:
                return int(symbol == "!=")
            return apply(symbol, tree.LONG, a.offset, b.offset)
        return apply(symbol, node.domain, self.number(left), self.number(right))

    def datum(self, node: tree.Datum) -> int:
        memory, offset, _ = self.locate(node.element)
        value = self.shared.choose((memory.array.variable.name, offset), range(node.mask + 1))
        if not node.is_masked:
            entries = self.shared.entries[memory]
            entries[offset] = value
            for (_, a), (_, b) in combinations(sorted(entries.items()), 2):
                if a == b if memory.array.entries == "distinct" else a > b:
                    raise ExcludedError
        return value

    def atomic(self, node: tree.Atomic) -> int:
        memory, offset, size = self.locate(node.element)
        shared, cell = self.shared, Address(memory, offset)
        shared.atomics[cell].append((self.actor, node))
        operand = self.number(node.operand)
        old = 0 if node.operation == "store" else memory.peek(offset, size)
        new = after_atomic(node.operation, old, operand, node.expected)
        shared.changes += new not in (None, old) or node.operation == "store"
        maker = (
            self.hand_off(node, cell, new is not None) if shared.kernel.hands_off else self.actor
        )
        if node.operation == "load":
            memory.read(maker, offset, size, node.scope)
        else:
            memory.write(maker, offset, size, old if new is None else new, node.scope)
        return convert(old, tree.integer(node.type))

    def hand_off(self, node: tree.Atomic, cell: Address, writes: bool) -> Actor:
        """Gives the actor that makes the access itself."""
        kernel = self.shared.kernel
        carried = BOTH_SPACES if kernel.language is Language.CUDA else (cell.memory.space,)
        mailbox = self.shared.mailboxes.setdefault(cell, Mailbox(carried))
        if node.operation != "store":
            # Moving a counter needs no fence after it, unless the array has ordered atomics.
            step = node.operand.operand if isinstance(node.operand, tree.Cast) else node.operand
            is_idle = isinstance(step, tree.Constant) and step.value == 0
            counts = node.operation == "inc" or (node.operation in ("add", "sub") and not is_idle)
            excused = counts and cell.memory.array.variable.name not in kernel.ordered
            mailbox.receive(self.actor, node, node.order.acquires or excused)
        maker = self.actor.delegate()
        self.actor.wait_for([maker])
        if writes:
            mailbox.send(self.actor, node, maker)
        return maker

    def value(self, node: Expr) -> Value:
        match node:
            case tree.Variable():
                return self.variables[node.name]
            case tree.Constant():
                return self.shared.null if isinstance(node.type, tree.Pointer) else node.value
            case tree.Binary():
                return self.binary(node)
            case tree.Element(kind):
                memory, offset, size = self.locate(node)
                bits = memory.read(self.actor, offset, size)
                return convert(bits, kind) if isinstance(kind, Integer) else bits
            case tree.Builtin(_, query, dimension):
                return self.queries[query][dimension or 0]
            case tree.Cast(kind, operand):
                return self.converted(operand, kind)
            case tree.Ternary(kind, condition, then, otherwise):
                return self.converted(then if self.decisive(condition) else otherwise, kind)
            case tree.Clamp(_, inner, low, high):
                return min(max(self.decisive(inner), low), high)
            case tree.Applied(kind, recipe, operands):
                return tree.integer(kind).wrap(recipe.meaning(*map(self.decisive, operands)))
            case tree.Moved(_, base, distance):
                return self.moved(base, self.decisive(distance), 1)
            case tree.Datum():
                return self.datum(node)
            case tree.Atomic():
                return self.atomic(node)
        raise TypeError(node)
