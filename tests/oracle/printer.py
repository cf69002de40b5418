"""Prints a kernel's tree as OpenCL C or CUDA, with the options that verify it."""

from collections.abc import Iterator

import tree
from tree import Expr, Integer, Kernel, Language, Pointer, Query, Record, Space

INTEGER_NAMES = {1: "char", 2: "short", 4: "int", 8: "long"}
SUFFIXES = {tree.INT: "", tree.UINT: "u", tree.LONG: "l", tree.ULONG: "ul"}
WARP_CALLS = {
    "add": "__reduce_add_sync({mask}, {value})",
    "max": "__reduce_max_sync({mask}, {value})",
    "first": "__shfl_sync({mask}, {value}, __ffs({mask}) - 1)",
    "ballot": "__ballot_sync({mask}, {value})",
}
SUB_GROUP_CALLS = {
    "add": "sub_group_reduce_add({value})",
    "max": "sub_group_reduce_max({value})",
    "first": "sub_group_broadcast({value}, 0)",
    "scan": "sub_group_scan_inclusive_add({value})",
}


def flags_of(spaces: tuple[Space, ...]) -> str:
    return " | ".join(f"CLK_{space.name}_MEM_FENCE" for space in spaces)


def assembly(instruction: str, operands: str = "") -> str:
    return f'asm volatile("{instruction};" :: {operands} : "memory");'


def options_of(kernel: Kernel) -> tuple[str, ...]:
    launch = kernel.launch
    options = []
    for name, (x, y), is_open in (
        ("--block", launch.block, launch.open_block),
        ("--grid", launch.grid, launch.open_grid),
    ):
        options += [name, f"{'*' if is_open else x},{y}"]
    for array in kernel.arrays:
        if array.type.space is Space.GLOBAL and array.length is not None:
            options += ["--size", f"{array.variable.name}={array.length}"]
    if not kernel.tolerates_benign_races:
        options.append("--no-benign-tolerance")
    return tuple(options)


def source_of(kernel: Kernel) -> str:
    return "\n".join(Printer(kernel).lines()) + "\n"


class Printer:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.cuda = kernel.language is Language.CUDA

    def lines(self) -> Iterator[str]:
        kernel = self.kernel
        yield "// " + " ".join(options_of(kernel))
        if any(array.type.element == tree.ENTRY for array in kernel.arrays):
            fields = " ".join(f"{self.type(kind)} {name};" for name, kind in tree.ENTRY.fields)
            yield f"typedef struct {{ {fields} }} {tree.ENTRY.name};"
        yield from (self.array(a) for a in kernel.arrays if a.type.space is Space.CONSTANT)
        for function in kernel.functions:
            head = f"int {function.name}({self.parameters(function.parameters)})"
            yield from self.braced(f"__device__ {head}" if self.cuda else head, function.body)

        buffers = [array.variable for array in kernel.arrays if array.type.space is Space.GLOBAL]
        parameters = self.parameters(buffers + [variable for variable, _ in kernel.scalars])
        if kernel.launch.sub_group:
            yield f"__attribute__((intel_reqd_sub_group_size({kernel.launch.sub_group})))"
        yield f"{'__global__' if self.cuda else '__kernel'} void generated({parameters}) {{"
        for array in kernel.arrays:
            if array.type.space in (Space.LOCAL, Space.PRIVATE):
                yield "  " + self.array(array)
        if kernel.has_event:
            yield "  event_t copied = 0;"
        for condition in self.preconditions():
            yield f"  __requires({condition});"
        yield from self.block(kernel.body)
        yield "}"

    def preconditions(self) -> Iterator[str]:
        for variable, values in self.kernel.scalars:
            yield f"{variable.name} >= {values[0]} && {variable.name} <= {values[-1]}"
        launch = self.kernel.launch
        if launch.open_block:
            yield f"{self.query(Query.LOCAL_SIZE, 0)} <= {launch.block[0]}"
        if launch.open_grid:
            yield f"{self.query(Query.GROUP_COUNT, 0)} <= {launch.grid[0]}"

    def type(self, kind: tree.Type) -> str:
        match kind:
            case Integer(size, signed):
                sign = "unsigned " if not signed else "signed " if size == 1 else ""
                return sign + INTEGER_NAMES[size]
            case Record(name):
                return name
            case Pointer(element, space):
                return f"{'' if self.cuda else f'__{space.value} '}{self.type(element)} *"

    def parameters(self, variables: list[tree.Variable]) -> str:
        return ", ".join(f"{self.type(variable.type)} {variable.name}" for variable in variables)

    def array(self, array: tree.Array) -> str:
        qualifier = {
            Space.LOCAL: "__shared__ " if self.cuda else "__local ",
            Space.CONSTANT: "__constant__ const " if self.cuda else "__constant ",
        }.get(array.type.space, "")
        entries = ", ".join(map(str, array.initialiser))
        initialiser = f" = {{{entries}}}" if entries else ""
        columns = f"[{array.columns}]" if array.columns else ""
        return (
            f"{qualifier}{self.type(array.type.element)} {array.variable.name}"
            f"[{array.length}]{columns} __attribute__((aligned(16))){initialiser};"
        )

    def query(self, query: Query, dimension: int) -> str:
        function, variable = query.value
        return f"{variable}.{'xy'[dimension]}" if self.cuda else f"{function}({dimension})"

    def expression(self, node: Expr) -> str:
        """With no parentheses around the whole."""
        text, operand = self.expression, self.operand
        match node:
            case tree.Constant(kind, value):
                return f"{value}{SUFFIXES[tree.integer(kind)]}"
            case tree.Variable(_, name):
                return name
            case tree.Builtin(_, query, dimension):
                return self.query(query, dimension)
            case tree.Binary(_, "min" | "max" as name, left, right):
                return f"{name}({text(left)}, {text(right)})"
            case tree.Binary(_, symbol, left, right):
                return f"{operand(left)} {symbol} {operand(right)}"
            case tree.Cast(kind, inner):
                return f"({self.type(kind)}){operand(inner)}"
            case tree.Ternary(_, condition, then, otherwise):
                return f"{operand(condition)} ? {operand(then)} : {operand(otherwise)}"
            case tree.Clamp(_, value, low, high):
                if self.cuda:
                    return f"min(max({text(value)}, {low}), {high})"
                return f"clamp({text(value)}, {low}, {high})"
            case tree.Element(_, base, index, column, member):
                suffix = f"[{text(column)}]" if column else f".{member}" if member else ""
                return f"{operand(base)}[{text(index)}]{suffix}"
            case tree.Datum(_, element, mask):
                return f"{text(element)} & {mask}"
            case tree.Atomic(_, operation, element, value, block_scope):
                cuda_name = f"atomic{operation.title()}{'_block' if block_scope else ''}"
                name = cuda_name if self.cuda else f"atomic_{operation}"
                return f"{name}(&{text(element)}, {text(value)})"
        raise TypeError(node)

    def operand(self, node: Expr) -> str:
        text = self.expression(node)
        compound = isinstance(node, tree.Binary | tree.Ternary | tree.Datum | tree.Cast)
        return f"({text})" if compound or text.startswith("-") else text

    def assignment(self, node: tree.Assign) -> str:
        declaration = f"{self.type(node.target.type)} " if node.declares else ""
        return f"{declaration}{self.expression(node.target)} = {self.expression(node.value)}"

    def block(self, block: tree.Block) -> Iterator[str]:
        for statement in block:
            yield from ("  " + line for line in self.statement(statement))

    def braced(self, head: str, block: tree.Block, tail: str = "") -> Iterator[str]:
        yield head + " {"
        yield from self.block(block)
        yield "}" + tail

    def statement(self, node: tree.Statement) -> Iterator[str]:
        text = self.expression
        match node:
            case tree.Assign():
                yield self.assignment(node) + ";"
            case tree.If(condition, then, otherwise):
                yield from self.braced(f"if ({text(condition)})", then)
                if otherwise:
                    yield from self.braced("else", otherwise)
            case tree.Loop(condition, steps, tests_first, invariants, body):
                moves = [self.assignment(step) for step in steps]
                if tests_first:
                    claims = [line[:-1] for claim in invariants for line in self.statement(claim)]
                    test = ", ".join([*claims, text(condition)])
                    yield from self.braced(f"for (; {test}; {', '.join(moves)})", body)
                else:
                    test = ", ".join([*moves, text(condition)])
                    yield from self.braced("do", body, f" while ({test});")
            case tree.Jump(keyword, value):
                yield f"{keyword} {text(value)};" if value else f"{keyword};"
            case tree.Barrier(spaces):
                yield "__syncthreads();" if self.cuda else f"barrier({flags_of(spaces)});"
            case tree.TeamSync(spaces, mask=mask):
                flags = flags_of(spaces)
                yield f"__syncwarp({text(mask)});" if self.cuda else f"sub_group_barrier({flags});"
            case tree.Collective(result, operation, operand, mask=mask):
                call = (WARP_CALLS if self.cuda else SUB_GROUP_CALLS)[operation]
                offered = text(operand.to(tree.UINT))
                yield f"unsigned {result.name} = {call.format(mask=text(mask), value=offered)};"
            case tree.ThreadCopy(target, source):
                place = f"(unsigned)__cvta_generic_to_shared(&{text(target)})"
                operands = f'"r"({place}), "l"(&{text(source)})'
                yield assembly("cp.async.ca.shared.global [%0], [%1], 4", operands)
            case tree.Commit():
                yield assembly("cp.async.commit_group")
            case tree.AwaitBatches(spared):
                yield assembly(f"cp.async.wait_group {spared}")
            case tree.AsyncCopy(target, source, count):
                operands = ", ".join(map(text, (target, source, count)))
                yield f"copied = async_work_group_copy({operands}, 0);"
            case tree.AsyncWait():
                yield "wait_group_events(1, &copied);"
            case tree.Assume(condition):
                yield f"__assume({text(condition)});"
            case tree.Assert(condition, is_invariant):
                yield f"{'__invariant' if is_invariant else '__assert'}({text(condition)});"
            case tree.Call(result, function, arguments):
                yield f"int {result.name} = {function.name}({', '.join(map(text, arguments))});"
            case _:
                raise TypeError(node)
