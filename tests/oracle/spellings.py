"""How each language writes atomics, and the operations that CUDA has only as assembly."""

from tree import Atomic, Order, Scope, pointer

CUDA_FUNCTIONS = {"exchange": "Exch", "swap": "CAS"}
PTX_OPERATIONS = {"add": "add.u32", "inc": "inc.u32", "exchange": "exch.b32", "swap": "cas.b32"}
LEGACY_FUNCTIONS = {"exchange": "xchg", "swap": "cmpxchg"}


def assembly(instruction: str, inputs: str = "", outputs: str = "") -> str:
    return f'asm volatile("{instruction};" : {outputs} : {inputs} : "memory");'


def shared_address(place: str) -> str:
    return f'"r"((unsigned)__cvta_generic_to_shared({place}))'


def ptx_atomic(node: Atomic, place: str, operands: list[str]) -> str:
    mode = f"{node.order.value}.{node.scope.value[1]}"
    inputs = ", ".join([f'"l"({place})', *(f'"r"((unsigned)({one}))' for one in operands)])
    if node.operation == "store":
        return f"({{ {assembly(f'st.{mode}.u32 [%0], %1', inputs)} 0u; }})"
    others = "".join(f", %{number}" for number in range(2, 2 + len(operands)))
    name = f"atom.{mode}.{PTX_OPERATIONS[node.operation]}" if operands else f"ld.{mode}.u32"
    call = assembly(f"{name} %0, [%1]{others}", inputs, '"=r"(old)')
    return f"({{ unsigned old; {call} old; }})"


def explicit_atomic(node: Atomic, place: str, operands: list[str]) -> str:
    space = pointer(node.element.base.type).space.value
    place = f"(volatile __{space} atomic_uint *){place}"
    order, scope = f"memory_order_{node.order.value}", node.scope.value[0]
    if node.operation == "swap":
        failing = {Order.BOTH: Order.ACQUIRE, Order.RELEASE: Order.RELAXED}.get(node.order)
        arguments = [
            place,
            "&old",
            operands[1],
            order,
            f"memory_order_{(failing or node.order).value}",
        ]
        call = f"atomic_compare_exchange_strong_explicit({', '.join(arguments)}, {scope})"
        return f"({{ unsigned old = {operands[0]}; {call}; old; }})"
    is_arithmetic = node.operation not in ("load", "store", "exchange")
    name = f"atomic_{'fetch_' if is_arithmetic else ''}{node.operation}_explicit"
    call = f"{name}({', '.join([place, *operands, order, scope])})"
    return f"({call}, 0u)" if node.operation == "store" else call


def atomic_call(is_cuda: bool, node: Atomic, place: str, operand: str) -> str:
    operands = {"load": [], "swap": [f"{node.expected}u", operand]}.get(node.operation, [operand])
    is_plain = node.order is Order.RELAXED and node.operation not in ("load", "store")
    if is_cuda and is_plain:
        name = "atomic" + CUDA_FUNCTIONS.get(node.operation, node.operation.title())
        name += "_block" if node.scope is Scope.GROUP else ""
    elif is_plain and node.scope is Scope.DEVICE:
        name = "atomic_" + LEGACY_FUNCTIONS.get(node.operation, node.operation)
    else:
        return (ptx_atomic if is_cuda else explicit_atomic)(node, place, operands)
    return f"{name}({', '.join([place, *operands])})"


def phase_call(operation: str, place: str, operand: str) -> str:
    address = shared_address(place)
    if operation == "init":
        return assembly("mbarrier.init.shared.b64 [%0], %1", f'{address}, "r"((unsigned){operand})')
    if operation == "track":
        return assembly("cp.async.mbarrier.arrive.shared.b64 [%0]", address)
    if operation == "arrive":
        call = assembly("mbarrier.arrive.shared.b64 %0, [%1]", address, f'"=l"({operand})')
        return f"unsigned long {operand}; {call}"
    test = "{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
    call = f'asm volatile("{test}" : "=r"(over) : {address}, "l"({operand}) : "memory");'
    return f"for (unsigned over = 0;;) {{ {call} if (over) break; }}"
