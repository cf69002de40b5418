"""Prints a kernel's tree as OpenCL C or CUDA, with the options that verify it."""

from collections.abc import Iterator, Sequence

import tree
from spellings import assembly, atomic_call, phase_call, shared_address
from tree import Expr, Integer, Kernel, Language, Pointer, Query, Record, Scope, Space

INTEGER_NAMES = {1: "char", 2: "short", 4: "int", 8: "long"}
SUFFIXES = {tree.INT: "", tree.UINT: "u", tree.LONG: "l", tree.ULONG: "ul"}
WARP_CALLS = {
    "add": "__reduce_add_sync({mask}, {value})",
    "max": "__reduce_max_sync({mask}, {value})",
    "first": "__shfl_sync({mask}, {value}, __ffs({mask}) - 1)",
    "ballot": "__ballot_sync({mask}, {value})",
    "match": "__match_any_sync({mask}, {value})",
    "index": "__shfl_sync({mask}, {value}, {selector}, {width})",
    "up": "__shfl_up_sync({mask}, {value}, {selector}, {width})",
    "down": "__shfl_down_sync({mask}, {value}, {selector}, {width})",
    "xor": "__shfl_xor_sync({mask}, {value}, {selector}, {width})",
}
SUB_GROUP_CALLS = {
    "add": "sub_group_reduce_add({value})",
    "max": "sub_group_reduce_max({value})",
    "first": "sub_group_broadcast({value}, 0)",
    "index": "sub_group_broadcast({value}, {selector})",
    "scan": "sub_group_scan_inclusive_add({value})",
}
GROUP_CALLS = {
    "count": "__syncthreads_count({value})",
    "add": "work_group_reduce_add({value})",
    "max": "work_group_reduce_max({value})",
    "index": "work_group_broadcast({value}, {selector})",
    "scan": "work_group_scan_inclusive_add({value})",
}


def flags_of(spaces: tuple[Space, ...]) -> str:
    return " | ".join(f"CLK_{space.name}_MEM_FENCE" for space in spaces)


def setting_of(kernel: Kernel) -> tuple[str, ...]:
    """Kernels with equal settings can share a file."""
    launch = kernel.launch
    options = ["-cl-std=CL2.0"] if kernel.language is Language.OPENCL else []
    for name, (x, y), is_open in (
        ("--block", launch.block, launch.open_block),
        ("--grid", launch.grid, launch.open_grid),
    ):
        options += [name, f"{'*' if is_open else x},{y}"]
    if size := shared_bytes_of(kernel):
        options += ["--shared-bytes", str(size)]
    if launch.lock_step:
        options += ["--warp-sync", str(launch.lock_step)]
    if launch.offset:
        options += ["--global-offset", str(launch.offset)]
    if not kernel.tolerates_benign_races:
        options.append("--no-benign-tolerance")
    return tuple(options)


def shared_bytes_of(kernel: Kernel) -> int | None:
    dynamic = [a for a in kernel.arrays if a.is_dynamic and kernel.language is Language.CUDA]
    return next(((array.length or 0) * array.type.element.size for array in dynamic), None)


def arguments_of(kernel: Kernel) -> list[tree.Array]:
    return [
        array
        for array in kernel.arrays
        if array.type.space in (Space.GLOBAL, Space.IMAGE)
        or (array.is_dynamic and kernel.language is Language.OPENCL)
    ]


def options_of(kernels: Sequence[Kernel]) -> list[str]:
    sized = [array for kernel in kernels for array in arguments_of(kernel) if array.length]
    return [*setting_of(kernels[0]), *(f"--size={a.variable.name}={a.length}" for a in sized)]


def source_of(kernels: Sequence[Kernel]) -> str:
    body = "".join(f"{line}\n" for kernel in kernels for line in Printer(kernel).lines())
    lines = ["// " + " ".join(options_of(kernels))]
    if "cooperative_groups" in body:
        lines.append("#include <cooperative_groups.h>")
    if tree.ENTRY.name in body:
        printer = Printer(kernels[0])
        fields = " ".join(f"{printer.type(kind)} {name};" for name, kind in tree.ENTRY.fields)
        lines.append(f"typedef struct {{ {fields} }} {tree.ENTRY.name};")
    return "\n".join([*lines, body])


class Printer:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.cuda = kernel.language is Language.CUDA

    def lines(self) -> Iterator[str]:
        kernel = self.kernel
        yield from (self.array(a) for a in kernel.arrays if a.type.space is Space.CONSTANT)
        for function in kernel.functions:
            head = f"int {function.name}({self.parameters(function.parameters)})"
            yield from self.braced(f"__device__ {head}" if self.cuda else head, function.body)

        passed = arguments_of(kernel)
        variables = [array.variable for array in passed] + [name for name, _ in kernel.scalars]
        if kernel.launch.sub_group and not kernel.launch.open_sub_group:
            yield f"__attribute__((intel_reqd_sub_group_size({kernel.launch.sub_group})))"
        qualifier = 'extern "C" __global__' if self.cuda else "__kernel"
        yield f"{qualifier} void {kernel.name}({self.parameters(variables)}) {{"
        for array in kernel.arrays:
            if array.type.space in (Space.LOCAL, Space.PRIVATE) and array not in passed:
                yield "  " + self.array(array)
        if kernel.has_events:
            yield "  event_t event0 = 0, event1 = 0;"
        for condition in self.preconditions():
            yield f"  __requires({condition});"
        yield from self.block(kernel.body)
        yield "}"

    def preconditions(self) -> Iterator[str]:
        for variable, values in self.kernel.scalars:
            limit = f" && {variable.name} <= {values[-1]}" if isinstance(values, range) else ""
            yield f"{variable.name} >= {values[0]}{limit}"
        for array in self.kernel.arrays:
            if array.entries in ("distinct", "ascending"):
                yield f"__{array.entries}({array.variable.name})"
        launch = self.kernel.launch
        if launch.open_block:
            yield f"{self.query(Query.LOCAL_SIZE, 0)} <= {launch.block[0]}"
        if launch.open_grid:
            yield f"{self.query(Query.GROUP_COUNT, 0)} <= {launch.grid[0]}"
        if launch.open_sub_group:
            yield f"{self.query(Query.SUB_GROUP_SIZE, None)} <= {launch.sub_group}"

    def type(self, kind: tree.Type) -> str:
        match kind:
            case Integer(size, signed):
                sign = "unsigned " if not signed else "signed " if size == 1 else ""
                return sign + INTEGER_NAMES[size]
            case Record(name):
                return name
            case Pointer(_, Space.IMAGE):
                return "read_write image2d_t"
            case Pointer(element, space):
                return f"{'' if self.cuda else f'__{space.value} '}{self.type(element)} *"

    def parameters(self, variables: list[tree.Variable]) -> str:
        return ", ".join(f"{self.type(variable.type)} {variable.name}" for variable in variables)

    def array(self, array: tree.Array) -> str:
        if array.is_dynamic:
            return f"extern __shared__ {self.type(array.type.element)} {array.variable.name}[];"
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

    def query(self, query: Query, dimension: int | None) -> str:
        function, variable = query.value
        if dimension is None:
            return f"{function}()"
        return f"{variable}.{'xy'[dimension]}" if self.cuda else f"{function}({dimension})"

    def expression(self, node: Expr) -> str:
        """With no parentheses around the whole."""
        text, operand = self.expression, self.operand
        match node:
            case tree.Constant(Pointer() as kind):
                return f"({self.type(kind)})0"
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
            case tree.Applied(_, recipe, operands):
                return (recipe.cuda if self.cuda else recipe.opencl).format(*map(operand, operands))
            case tree.Moved(kind, base, distance):
                return f"({self.type(kind)})((unsigned long){operand(base)} + {operand(distance)})"
            case tree.Element(_, base) if tree.pointer(base.type).space is Space.IMAGE:
                return f"read_imageui({self.texel(node)}).x"
            case tree.Element(_, base, index, column, member):
                suffix = f"[{text(column)}]" if column else f".{member}" if member else ""
                return f"{operand(base)}[{text(index)}]{suffix}"
            case tree.Datum(_, element, mask, is_masked):
                return f"{text(element)} & {mask}" if is_masked else text(element)
            case tree.Atomic(_, _, element, value):
                return atomic_call(self.cuda, node, f"&{text(element)}", text(value))
        raise TypeError(node)

    def operand(self, node: Expr) -> str:
        text = self.expression(node)
        is_simple = isinstance(node, tree.Variable | tree.Builtin | tree.Element) or text.isalnum()
        return text if is_simple else f"({text})"

    def texel(self, node: tree.Element) -> str:
        assert node.column
        x, y = (self.expression(part.to(tree.INT)) for part in (node.column, node.index))
        return f"{self.expression(node.base)}, (int2)({x}, {y})"

    def assignment(self, node: tree.Assign) -> str:
        target = node.target
        if isinstance(target, tree.Element) and tree.pointer(target.base.type).space is Space.IMAGE:
            value = self.expression(node.value.to(tree.UINT))
            return f"write_imageui({self.texel(target)}, (uint4)({value}))"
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
            case tree.Call(result, function, arguments):
                yield f"int {result.name} = {function.name}({', '.join(map(text, arguments))});"
            case tree.Bulk(target, source, size):
                name, what = ("memcpy", "&") if isinstance(source, tree.Element) else ("memset", "")
                operands = f"&{text(target)}, {what}{text(source)}, {text(size)}"
                yield f"{'' if self.cuda else '__builtin_'}{name}({operands});"
            case _:
                yield from self.annotation(node)
                yield from self.copy(node)
                yield from self.synchronisation(node)

    def annotation(self, node: tree.Statement) -> Iterator[str]:
        text = self.expression
        match node:
            case tree.Assume(condition):
                yield f"__assume({text(condition)});"
            case tree.Assert(condition, is_invariant):
                yield f"{'__invariant' if is_invariant else '__assert'}({text(condition)});"
            case tree.AssertOfPairs(relation, value, scope):
                among = "__same_group" if scope is Scope.GROUP else "1"
                yield f"__assert(__implies({among}, __{relation}_int({text(value)})));"
            case tree.AssertOfPast(array, low, high):
                offset = f"__write_offset_bytes({array.name})"
                claim = f"{offset} >= {self.operand(low)} && {offset} <= {self.operand(high)}"
                yield f"__assert(__write_implies({array.name}, {claim}));"
            case tree.Barrier(_, _, Expr() as invariant, Expr() as instance):
                yield f"__barrier_invariant_1({text(invariant)}, {text(instance)});"

    def copy(self, node: tree.Statement) -> Iterator[str]:
        text = self.expression
        match node:
            case tree.ThreadCopy(target, source):
                operands = f'{shared_address("&" + text(target))}, "l"(&{text(source)})'
                yield assembly("cp.async.ca.shared.global [%0], [%1], 4", operands)
            case tree.Commit():
                yield assembly("cp.async.commit_group")
            case tree.AwaitBatches(spared):
                yield assembly(f"cp.async.wait_group {spared}")
            case tree.AsyncCopy(target, source, count, stride, event, joins):
                operands = ", ".join(map(text, filter(None, (target, source, count, stride))))
                name = f"async_work_group_{'strided_' if stride else ''}copy"
                yield f"event{event} = {name}({operands}, {f'event{event}' if joins else 0});"
            case tree.AsyncWait(event):
                yield f"wait_group_events(1, &event{event});"
            case tree.RowLoad(row):
                outputs = ", ".join(f'"=r"(rows[{i}])' for i in range(4))
                instruction = "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4]"
                call = assembly(instruction, shared_address("&" + text(row)), outputs)
                yield f"{{ unsigned rows[4]; {call} }}"

    def synchronisation(self, node: tree.Statement) -> Iterator[str]:
        text = self.expression
        match node:
            case tree.Barrier(spaces, widens):
                more = f" | ({self.operand(widens)} ? CLK_GLOBAL_MEM_FENCE : 0)" if widens else ""
                yield "__syncthreads();" if self.cuda else f"barrier({flags_of(spaces)}{more});"
            case tree.GridBarrier():
                yield "cooperative_groups::this_grid().sync();"
            case tree.NamedBarrier(name, threads):
                yield assembly(f"bar.sync %0, {threads}", f'"r"({text(name.to(tree.UINT))})')
            case tree.PhaseCall(operation, barrier, operand):
                yield phase_call(operation, f"&{text(barrier)}", text(operand))
            case tree.Fence(scope) if self.cuda:
                yield f"__threadfence{'_block' if scope is Scope.GROUP else ''}();"
            case tree.Fence(scope, order, spaces):
                operands = f"{flags_of(spaces)}, memory_order_{order.value}, {scope.value[0]}"
                yield f"atomic_work_item_fence({operands});"
            case tree.TeamSync(spaces, mask=mask):
                flags = flags_of(spaces)
                yield f"__syncwarp({text(mask)});" if self.cuda else f"sub_group_barrier({flags});"
            case tree.Collective(result, operation, operand, selector, width, mask=mask):
                call = (WARP_CALLS if self.cuda else SUB_GROUP_CALLS)[operation].format(
                    mask=text(mask),
                    value=text(operand.to(tree.UINT)),
                    selector=text(selector),
                    width=width,
                )
                yield f"unsigned {result.name} = {call};"
            case tree.GroupCall(result, operation, operand, selector):
                value = text(operand.to(tree.UINT))
                call = GROUP_CALLS[operation].format(value=value, selector=text(selector))
                yield f"unsigned {result.name} = {call};"
