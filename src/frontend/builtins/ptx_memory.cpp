#include "frontend/builtins/cuda_fragments.h"
#include "frontend/builtins/notes.h"
#include "frontend/builtins/ptx_step.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

void fetch(const PtxStep &step) {
  if (step.types().empty())
    step.reject();
  Call &c = step.call();
  SmallVector<Value *> inputs;
  for (const std::string &source : drop_begin(step.statement().operands))
    for (const std::string &part : splitPtxList(StringRef(source).trim("[]")))
      for (const std::string &element : splitPtxList(StringRef(part).trim("{}")))
        inputs.push_back(step.registers().read(element, nullptr));
  const auto [colour, resident] = step.operand(0).split('|');
  const std::string note = "the texture fetch '" + step.statement().name + "'";
  const std::vector<std::string> channels = splitPtxList(colour.trim("{}"));
  for (const auto [i, channel] : enumerate(channels))
    step.set(channel, textureFetch(c, note + " (part " + Twine(i + 1) + ")",
                                   step.typeNamed(step.types().front()), inputs));
  if (!resident.empty())
    step.set(resident, textureFetch(c, note, c.getInt1Ty(), inputs));
}

void transfer(const PtxStep &step, Value *pointer, bool stores) {
  Call &c = step.call();
  const bool isAtomic = step.has("relaxed") || step.order() != ir::Order::Relaxed;
  const std::uint16_t bytes = c.layout().getTypeStoreSize(step.type());
  const ir::Instruction atomic{.op = stores ? Op::Store : Op::Load,
                               .scope = step.scope(),
                               .order = step.order(),
                               .alignment = bytes};
  const auto load = [&](Value *place) -> Value * {
    if (isAtomic)
      return c.primitive(atomic, step.type(), {place});
    LoadInst *plain = c.CreateAlignedLoad(step.type(), place, Align(bytes));
    if (step.has("nc") || step.opcode() == "ldu" || step.opcode() == "suld")
      plain->setMetadata(uncoherentMark, MDNode::get(c.getContext(), {}));
    return plain;
  };
  const std::vector<std::string> names = step.elements(stores ? 1 : 0);
  for (const auto [i, name] : enumerate(names)) {
    if (name == "_")
      continue;
    Value *place = c.bytesPast(pointer, i * bytes);
    if (!stores)
      step.set(name, step.extended(load(place), step.isSigned()));
    else if (Value *value = step.registers().read(name, step.type()); isAtomic)
      c.primitive(atomic, c.getVoidTy(), {place, value});
    else
      c.CreateAlignedStore(value, place, Align(bytes));
  }
}

void accessSurface(const PtxStep &step) {
  // The other modes move or drop an access that is out of range.
  if (!step.has("b") || !step.has("trap"))
    step.reject();
  const bool stores = step.opcode() == "sust";
  const std::vector<std::string> place = splitPtxList(step.operand(stores ? 0 : 1).trim("[]"));
  if (place.empty())
    step.reject();
  SmallVector<Value *> at;
  for (const std::string &coordinate : splitPtxList(StringRef(place.back()).trim("{}")))
    at.push_back(step.registers().read(coordinate, step.call().getInt32Ty()));
  if (at.empty())
    step.reject();
  if (step.has("a1d") || step.has("a2d"))
    std::rotate(at.begin(), at.begin() + 1, at.begin() + std::min<std::size_t>(at.size(), 3));
  at.resize(3);
  Value *handle = step.registers().read(place.front(), nullptr);
  transfer(step, surfaceAddress(step.call(), handle, at[0], at[1], at[2]), stores);
}

ir::AtomicOp atomicOpOf(const PtxStep &step) {
  using enum ir::AtomicOp;
  const bool isFloat = step.isFloat();
  for (const auto &[name, op] : {std::pair{"add", isFloat ? FAdd : Add},
                                 {"and", And},
                                 {"or", Or},
                                 {"xor", Xor},
                                 {"exch", Exchange},
                                 {"cas", CompareExchange},
                                 {"inc", IncrementWrap},
                                 {"dec", DecrementWrap},
                                 {"min", isFloat ? FMin : (step.isSigned() ? SMin : UMin)},
                                 {"max", isFloat ? FMax : (step.isSigned() ? SMax : UMax)}})
    if (step.has(name))
      return op;
  step.reject();
}

/// No atomic operation adds bfloats, so this swaps in a sum until the cell was still what it added
/// to.
Value *addToBfloat(const PtxStep &step, Value *place, Value *addend) {
  Call &c = step.call();
  AllocaInst *guess = addVariable(*c.site().getFunction(), c.getInt16(0));
  BasicBlock *loop = c.GetInsertBlock()->splitBasicBlock(&c.site());
  c.SetInsertPoint(&c.site());
  Value *expected = c.CreateLoad(c.getInt16Ty(), guess);
  Value *first = asReal(step, expected);
  Value *sum = toBfloat(c, c.CreateFAdd(first, asReal(step, addend)));
  Value *found =
      c.atomic(ir::AtomicOp::CompareExchange, {place, sum, expected}, step.scope(), step.order());
  c.CreateStore(found, guess);
  Value *succeeded = c.CreateICmpEQ(found, expected);
  BasicBlock *rest = loop->splitBasicBlock(&c.site());
  Instruction *end = loop->getTerminator();
  Emitter(end).CreateCondBr(succeeded, rest, loop);
  end->eraseFromParent();
  c.SetInsertPoint(&c.site());
  return found;
}

/// Each half of a pair is updated on its own.
Value *updateHalves(const PtxStep &step, Value *place, Value *operand) {
  Call &c = step.call();
  const bool bfloats = step.types().back().starts_with("bf16");
  SmallVector<Value *> old;
  for (unsigned i = 0; i < step.type()->getIntegerBitWidth() / 16; ++i) {
    if (bfloats && c.isForRun() && step.has("add")) {
      old.push_back(addToBfloat(step, c.bytesPast(place, 2ULL * i), c.field(operand, i, 16)));
      continue;
    }
    Value *half = bfloats ? c.opaque(false, "an atomic update of a bfloat16", c.getInt16Ty(), {})
                          : c.CreateBitCast(c.field(operand, i, 16), c.getHalfTy());
    Value *found = c.atomic(bfloats ? ir::AtomicOp::Xor : atomicOpOf(step),
                            {c.bytesPast(place, 2ULL * i), half}, step.scope(), step.order());
    old.push_back(c.CreateBitCast(found, c.getInt16Ty()));
  }
  return c.pack(old);
}

void update(const PtxStep &step) {
  Call &c = step.call();
  const std::size_t first = step.opcode() == "atom" ? 1 : 0;
  const ir::AtomicOp op = atomicOpOf(step);
  Value *start = step.address(first);
  const std::vector<std::string> sources = step.elements(first + 1);
  std::vector<std::string> results = first == 1 ? step.elements(0) : std::vector<std::string>();
  results.resize(sources.size());
  for (const auto [i, source, result] : enumerate(sources, results)) {
    SmallVector<Value *> operands{c.bytesPast(start, i * c.layout().getTypeStoreSize(step.type()))};
    operands.push_back(step.registers().read(source, step.type()));
    if (op == ir::AtomicOp::CompareExchange)
      operands.insert(operands.begin() + 1, step.in(first + 2));
    step.set(result, step.isFloat() && step.type()->isIntegerTy()
                         ? updateHalves(step, operands[0], operands[1])
                         : c.atomic(op, operands, step.scope(), step.order()));
  }
}

void copy(const PtxStep &step) {
  Call &c = step.call();
  const auto *bytes = dyn_cast<ConstantInt>(step.word(2));
  if (bytes == nullptr || !is_contained({4U, 8U, 16U}, bytes->getZExtValue()))
    step.reject();
  Value *read = c.getInt32(bytes->getZExtValue());
  // The operand after the size is another size, or a predicate that says to read nothing.
  if (step.size() > (step.has("L2::cache_hint") ? 4U : 3U))
    read = step.registers().isPredicate(step.operand(3))
               ? c.CreateSelect(step.predicate(3), c.getInt32(0), read)
               : step.word(3);
  Value *to = step.address(0);
  c.statement(Op::ThreadCopy, {to, step.address(1), read}, bytes->getZExtValue());
}

void copyAsynchronously(const PtxStep &step) {
  Call &c = step.call();
  if (step.has("commit_group"))
    copyStep(c, CopyStep::Commit);
  else if (step.has("wait_all"))
    copyStep(c, CopyStep::CommitAndWait);
  else if (step.has("wait_group"))
    copyStep(c, CopyStep::Wait, step.word(0));
  else if (step.has("mbarrier"))
    phaseBarrier(c, step.has("noinc") ? ir::PhaseOp::TrackAndArrive : ir::PhaseOp::Track,
                 {step.address(0)});
  else
    copy(step);
}

/// For a run. Says whether the form is known.
bool computeMatrices(const PtxStep &step) {
  Call &c = step.call();
  const auto fragment = [&](std::size_t operand) {
    Fragment words;
    for (const std::string &name : step.elements(operand))
      words.push_back(step.registers().read(name, c.getIntNTy(step.has("f64") ? 64 : 32)));
    return words;
  };
  const std::vector<std::string> results = step.elements(0);
  Fragment words;
  if (step.opcode() == "mma" && step.size() == 4) {
    words =
        multiplyFragments(c, step.statement().modifiers(), {fragment(1), fragment(2), fragment(3)});
  } else if (!step.has("m8n8") || results.empty()) {
    return false;
  } else if (step.opcode() == "stmatrix") {
    storeMatrices(c, step.address(0), fragment(1), step.has("trans"));
    return true;
  } else {
    words = step.opcode() == "movmatrix"
                ? Fragment{transposed(c, step.word(1))}
                : loadMatrices(c, step.address(1), results.size(), step.has("trans"));
  }
  for (const auto [name, word] : zip(results, words))
    step.set(name, word);
  return !words.empty();
}

void matrixInstruction(const PtxStep &step) {
  Call &c = step.call();
  if (c.isForRun() && computeMatrices(step))
    return;
  const SmallVector<StringRef> parts = step.statement().modifiers();
  const bool stores = step.opcode() == "stmatrix" || step.has("store");
  if (step.opcode() == "ldmatrix" || step.opcode() == "stmatrix") {
    if (!step.has("m8n8"))
      step.reject();
    accessMatrixRows(c, parts, step.address(stores ? 0 : 1), stores);
  } else if (step.has("load") || stores) {
    Value *start = step.address(stores ? 0 : 1);
    accessFragment(c, parts, start, step.size() > 2 ? step.word(2) : nullptr);
  } else {
    requireWholeWarp(c);
  }
  if (!stores)
    for (const std::string &name : step.elements(0))
      step.set(name, fragmentValue(c, step.has("f64") ? c.getInt64Ty() : c.getInt32Ty()));
}

} // namespace

bool access(const PtxStep &step) {
  const StringRef opcode = step.opcode();
  if (step.has("param") || step.has("bulk") || step.has("async") != (opcode == "cp"))
    return false;
  if (is_contained({"mma", "wmma", "ldmatrix", "stmatrix", "movmatrix"}, opcode))
    matrixInstruction(step);
  else if (opcode == "cp")
    copyAsynchronously(step);
  else if (opcode == "tex" || opcode == "tld4")
    fetch(step);
  else if (opcode == "suld" || opcode == "sust")
    accessSurface(step);
  else if (opcode == "ld" || opcode == "ldu" || opcode == "st")
    transfer(step, step.address(opcode == "st" ? 0 : 1), opcode == "st");
  else if (opcode == "atom" || opcode == "red")
    update(step);
  else
    return false;
  return true;
}

} // namespace lockstep::frontend
