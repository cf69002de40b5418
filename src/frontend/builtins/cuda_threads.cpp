#include "frontend/builtins/cuda.h"

#include "frontend/builtins/expand.h"
#include "frontend/builtins/notes.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::AtomicOp;
using ir::Op;
namespace {

Value *scopedAtomic(Call &c) {
  const SmallVector<StringRef> parts = partsOf(c);
  // One intrinsic serves both signs; only the name of the function around it tells them apart.
  const DebugLoc &location = c.site().getDebugLoc();
  const bool isUnsigned =
      location && location->getScope()->getSubprogram()->getName().starts_with("__u");
  const AtomicOp op = StringSwitch<AtomicOp>(parts[1])
                          .Case("add", parts[3] == "f" ? AtomicOp::FAdd : AtomicOp::Add)
                          .Case("and", AtomicOp::And)
                          .Case("or", AtomicOp::Or)
                          .Case("xor", AtomicOp::Xor)
                          .Case("min", isUnsigned ? AtomicOp::UMin : AtomicOp::SMin)
                          .Case("max", isUnsigned ? AtomicOp::UMax : AtomicOp::SMax)
                          .Case("inc", AtomicOp::IncrementWrap)
                          .Case("dec", AtomicOp::DecrementWrap)
                          .Case("exch", AtomicOp::Exchange)
                          .Default(AtomicOp::CompareExchange);
  const ir::Scope scope = parts[4] == "cta" ? ir::Scope::Group : ir::Scope::Device;
  return op == AtomicOp::CompareExchange
             ? c.atomic(op, {c[0], c[2], c[1]}, scope, ir::Order::Relaxed)
             : c.atomic(op, {c[0], c[1]}, scope, ir::Order::Relaxed);
}

bool onlyPointsAtConstants(const Value *buffer) {
  return all_of(buffer->users(), [](const User *user) {
    const auto *store = dyn_cast<StoreInst>(user);
    if (store == nullptr)
      return !isa<GetElementPtrInst, CastInst>(user) || onlyPointsAtConstants(user);
    if (!store->getValueOperand()->getType()->isPointerTy())
      return true;
    SmallVector<const Value *> targets;
    getUnderlyingObjects(store->getValueOperand(), targets);
    return all_of(targets, [](const Value *target) {
      return isa<GlobalVariable>(target) && cast<GlobalVariable>(target)->isConstant();
    });
  });
}

Value *print(Call &c) {
  StringRef format;
  const bool mayReadStrings = !getConstantStringInfo(c[0], format) ||
                              any_of(drop_begin(split(format, '%')), [](StringRef conversion) {
                                return conversion.ltrim("0123456789.*-+ #").starts_with("s");
                              });
  if (mayReadStrings && !isa<Constant>(c[1]) && !onlyPointsAtConstants(getUnderlyingObject(c[1])))
    throw Unmodelled{"printf of a string that is not a literal"};
  return c.opaque(false, "the result of 'printf'", c.type(), {});
}

Value *otherIntrinsic(Call &c) {
  if (const auto feature = featureOf(join(partsOf(c), ".")))
    throw Unmodelled{*feature};
  if (!c.site().doesNotAccessMemory() || c.site().getCalledFunction()->isConvergent() ||
      c.type()->isPointerTy() || c.type()->isVoidTy())
    c.reject("of the GPU");
  return c.pureResult();
}

} // namespace

SmallVector<StringRef> partsOf(const Call &c) {
  SmallVector<StringRef> parts;
  c.name().drop_front(StringRef("llvm.nvvm.").size()).split(parts, '.');
  return parts;
}

std::optional<std::string> featureOf(StringRef instruction) {
  for (const auto &[part, feature] : {std::pair{"bulk.tensor", "a bulk tensor copy"},
                                      {"tensormap", "a bulk tensor copy"},
                                      {"async.bulk", "a bulk asynchronous copy"},
                                      {"_tx", "a barrier that counts the bytes of bulk copies"},
                                      {".tx", "a barrier that counts the bytes of bulk copies"},
                                      {"proxy", "a fence for bulk copies"},
                                      {"cluster", "a thread block cluster"},
                                      {"mapa", "a thread block cluster"},
                                      {"getctarank", "a thread block cluster"},
                                      {"wgmma", "a warpgroup matrix instruction"},
                                      {"tcgen05", "a tensor memory instruction"},
                                      {"multimem", "an access to the memory of several GPUs"}})
    if (instruction.contains(part))
      return (Twine(feature) + " ('" + instruction + "')").str();
  return std::nullopt;
}

Value *isInSpace(Call &c, Value *pointer, StringRef space) {
  const auto number = StringSwitch<std::optional<unsigned>>(space)
                          .Case("local", 0)
                          .Case("global", 1)
                          .StartsWith("shared", localAddressSpace)
                          .Case("const", 4)
                          .Default(std::nullopt);
  return number ? c.isInSpace(pointer, *number)
                : c.opaque(true, "whether a pointer is to '" + space + "' memory", c.getInt1Ty(),
                           {pointer});
}

Value *specialRegister(Call &c, StringRef name, Type *type) {
  const auto [base, axis] = name.split('.');
  if (const auto op = StringSwitch<std::optional<Op>>(base)
                          .Case("tid", Op::LocalId)
                          .Case("ntid", Op::LocalSize)
                          .Case("ctaid", Op::GroupId)
                          .Case("nctaid", Op::GroupCount)
                          .Default(std::nullopt);
      op && is_contained({"x", "y", "z"}, axis))
    return c.CreateZExtOrTrunc(c.launchValue(*op, axis.front() - 'x'), type);
  if (name == "warpsize")
    return ConstantInt::get(type, ir::warpWidth);
  if (name == "laneid")
    return c.CreateZExtOrTrunc(laneId(c), type);
  if (name.consume_front("lanemask")) {
    const StringRef relation = name.drop_front();
    Value *own = c.CreateShl(c.getInt32(1), laneId(c));
    Value *below = c.CreateSub(own, c.getInt32(1));
    Value *mask = relation == "le" || relation == "gt" ? c.CreateOr(below, own) : below;
    return relation == "eq" ? own : (relation.starts_with("g") ? c.CreateNot(mask) : mask);
  }
  if (name.contains("cluster"))
    throw Unmodelled{featureOf(name).value_or("")};
  return c.opaque(false, "the register %" + name, type, {});
}

Value *textureFetch(Call &c, const Twine &note, Type *type, Call::Values operands) {
  c.assume("the kernel does not write memory that it reads as a texture");
  return c.opaque(true, note, type, operands);
}

Value *surfaceAddress(Call &c, Value *handle, Value *xBytes, Value *y, Value *z) {
  const std::optional<Primitive> parameter = asPrimitive(handle);
  if (!parameter || parameter->instruction.op != Op::Parameter)
    throw Unmodelled{"a surface that is chosen at run time"};
  return c.texelAddress(parameter->note, xBytes, y, z);
}

void excusePlaceholder(Function &function) {
  Instruction *trap = function.getEntryBlock().getTerminator()->getPrevNode();
  const std::optional<Primitive> last = trap ? asPrimitive(trap) : std::nullopt;
  if (function.size() != 1 || !last || last->instruction.op != Op::Assert ||
      last->note != trapNote || function.hasFnAttribute(lacksGridAttribute))
    return;
  for (const Instruction &step : make_range(function.front().begin(), trap->getIterator())) {
    // The arguments of a printf are put together in private memory.
    const Value *pointer = getLoadStorePointerOperand(&step);
    if (!isHarmless(step) &&
        !(pointer != nullptr && isa<AllocaInst>(getUnderlyingObject(pointer))) &&
        !immediateOf(&step, Op::Require) && !immediateOf(&step, Op::Assume) &&
        !immediateOf(&step, Op::SetLength))
      return;
  }
  Call(*cast<CallInst>(trap))
      .assume("it is never launched on this architecture, where it only traps");
  trap->eraseFromParent();
  function.front().getTerminator()->eraseFromParent();
  ReturnInst::Create(function.getContext(), &function.front());
}

void markUncoherentLoads(Function &function) {
  for (LoadInst *load : allOf<LoadInst>(function))
    if (const DebugLoc &location = load->getDebugLoc();
        location && location->getScope()->getSubprogram()->getName() == "__ldg" &&
        location->getFilename().ends_with("__clang_cuda_intrinsics.h") &&
        !isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand())))
      load->setMetadata(uncoherentMark, MDNode::get(function.getContext(), {}));
}

void addCudaThreads(BuiltinTable &table) {
  table.add("llvm.nvvm.*", otherIntrinsic);
  table.add("llvm.nvvm.read.ptx.sreg.*",
            [](Call &c) { return specialRegister(c, c.name().split("sreg.").second, c.type()); });
  table.add("llvm.nvvm.membar.*", [](Call &c) {
    return c.fence(c.name().ends_with("cta") ? ir::Scope::Group : ir::Scope::Device,
                   ir::Order::AcquireRelease, allMemory);
  });
  table.add("llvm.nvvm.atomic.*", scopedAtomic);
  table.add("llvm.nvvm.ldu.global.*",
            [](Call &c) { return c.loadScalars(c.type(), c[0], Align(c.constant(1))); });
  // Dependency control and a graph's conditions concern whole kernels, and nothing within one.
  table.add(
      "llvm.nvvm.nanosleep __cccl_thread_sleep_for llvm.nvvm.griddepcontrol.* llvm.nvvm.prefetch* "
      "cudaGraphSetConditional",
      [](Call &) { return nullptr; });
  table.add("malloc free __cudaCDP2Malloc __cudaCDP2Free",
            [](Call &) -> Value * { throw Unmodelled{"memory that is allocated on the device"}; });
  table.add("cudaLaunchDevice* __cudaCDP2LaunchDevice* cudaGetParameterBuffer* "
            "__cudaCDP2GetParameterBuffer* cudaGraphLaunch",
            [](Call &) -> Value * { throw Unmodelled{"a kernel launch from the device"}; });
  table.add("llvm.nvvm.isspacep.*", [](Call &c) { return isInSpace(c, c[0], partsOf(c)[1]); });
  table.add("vprintf", print);

  table.add("llvm.nvvm.texsurf.handle.internal.*", [](Call &c) {
    return c.primitive({.op = Op::Parameter}, c.type(), {},
                       demangle(c[0]->stripPointerCasts()->getName()));
  });
  table.add("__lockstep_texel",
            [](Call &c) { return textureFetch(c, "a texture fetch", c.type(), c.arguments()); });
  table.add("__lockstep_surface",
            [](Call &c) { return surfaceAddress(c, c[0], c[1], c[2], c[3]); });
}

} // namespace lockstep::frontend
