#include "frontend/normalise/annotation_effects.h"
#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"
#include "support/error.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <deque>
#include <format>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr std::size_t maxInstructions = 1'000'000;
constexpr std::size_t maxRecursions = 256;
/// How deep recursion on any arguments is followed, and how many instructions that may add.
constexpr std::size_t maxUnfoldings = 64;
constexpr std::size_t maxUnfoldedInstructions = 20'000;
constexpr StringLiteral addressTaken = "lockstep-address-taken";

class Inliner {
public:
  Inliner(Function &root, bool isForRun) : root_(root), isForRun_(isForRun) {
    for (CallInst *call : allOf<CallInst>(root))
      work_.emplace_back(call, nullptr);
  }

  void run() {
    inlineWork();
    const std::size_t sizeLimit = size_ + maxUnfoldedInstructions;
    for (std::size_t depth = 0; !recursive_.empty(); ++depth) {
      simplify(root_);
      for (const auto &[handle, frame] : std::exchange(recursive_, {}))
        if (handle != nullptr)
          recurse(*cast<CallInst>(handle), frame,
                  isForRun_ && depth < maxUnfoldings && size_ < sizeLimit);
      inlineWork();
    }
  }

private:
  struct Frame {
    const Function *function;
    const Frame *caller;
  };

  /// Recursion on constants, as in a `constexpr` function, may well end.
  void recurse(CallInst &call, const Frame *frame, bool isAffordable) {
    auto &callee = *cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    if (isAffordable || (!call.arg_empty() && all_of(call.args(), IsaPred<ConstantInt>) &&
                         ++recursions_ <= maxRecursions))
      inlineCall(call, callee, frame);
    else
      giveUp(call, (isForRun_ ? "recursion this deep in '" : "recursion in '") +
                       demangle(callee.getName()) + "'");
  }

  void inlineWork() {
    // Last call first, so that splitting a block moves few instructions.
    while (!work_.empty()) {
      const auto [call, frame] = work_.back();
      work_.pop_back();
      if (call->isInlineAsm())
        continue;
      auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (callee == nullptr)
        dispatch(*call, frame);
      else if (isSpecification(*callee))
        giveUp(*call,
               "a call to '" + demangle(callee->getName()) + "', which is only a specification");
      else if (callee->getName() == "__lockstep_require" && isCalledByKernel(frame))
        // What a called function requires, its caller must see to.
        call->setCalledFunction(
            root_.getParent()->getOrInsertFunction("__lockstep_assert", call->getFunctionType()));
      else if (callee->isDeclaration())
        continue;

      else if (callee->isVarArg() || callee->getFunctionType() != call->getFunctionType())
        giveUp(*call, "a call that does not match the parameters of '" +
                          demangle(callee->getName()) + "'");
      else if (isActive(callee, frame))
        recursive_.emplace_back(call, frame);
      else
        inlineCall(*call, *callee, frame);
    }
  }

  static bool isActive(const Function *function, const Frame *frame) {
    for (; frame != nullptr; frame = frame->caller)
      if (frame->function == function)
        return true;
    return false;
  }

  /// Clang makes an OpenCL kernel a wrapper around its body, which is no call in the source.
  static bool isCalledByKernel(const Frame *frame) {
    if (frame == nullptr || frame->caller == nullptr)
      return false;
    StringRef name = frame->function->getName();
    return frame->caller->caller != nullptr || !name.consume_front("__clang_ocl_kern_imp_") ||
           name != frame->caller->function->getName();
  }

  /// The body of such a function only describes code that is elsewhere.
  static bool isSpecification(const Function &function) {
    const DISubprogram *source = function.getSubprogram();
    return source != nullptr && source->getName().starts_with("__spec_");
  }

  static void giveUp(CallInst &call, const std::string &note) {
    replaceAndErase(call, Emitter(&call).unsupported(note, call.getType()));
  }

  /// Cuts the block before the call, leaving the first half without a terminator.
  static BasicBlock *openBlockAt(CallInst &call) {
    BasicBlock *before = call.getParent();
    before->splitBasicBlock(&call);
    before->getTerminator()->eraseFromParent();
    return before;
  }

  static void finish(CallInst &call, ArrayRef<std::pair<Value *, BasicBlock *>> results) {
    Value *result = nullptr;
    if (!call.use_empty() && results.empty()) {
      result = PoisonValue::get(call.getType());
    } else if (!call.use_empty()) {
      PHINode *phi = Emitter(&call).CreatePHI(call.getType(), results.size());
      for (const auto &[value, block] : results)
        phi->addIncoming(value, block);
      result = phi;
    }
    replaceAndErase(call, result);
  }

  /// Compares the pointer with each function of the right type whose address is taken.
  void dispatch(CallInst &call, const Frame *frame) {
    Emitter emit(&call);
    emit.SetInsertPoint(openBlockAt(call));
    SmallVector<std::pair<Value *, BasicBlock *>> results;
    SmallVector<Value *> pointers{call.getCalledOperand()};
    for (Function &target : *root_.getParent()) {
      if (target.getFunctionType() != call.getFunctionType() ||
          target.getCallingConv() != call.getCallingConv() || !target.hasFnAttribute(addressTaken))
        continue;
      BasicBlock *matched = BasicBlock::Create(root_.getContext(), "", &root_);
      BasicBlock *next = BasicBlock::Create(root_.getContext(), "", &root_);
      emit.CreateCondBr(emit.CreateICmpEQ(call.getCalledOperand(), &target), matched, next);
      emit.SetInsertPoint(matched);
      auto *direct = emit.Insert(cast<CallInst>(call.clone()));
      direct->setCalledOperand(&target);
      emit.CreateBr(call.getParent());
      results.emplace_back(direct, matched);
      work_.emplace_back(direct, frame);
      pointers.push_back(&target);
      emit.SetInsertPoint(next);
    }
    emit.CreateCall(root_.getParent()->getOrInsertFunction(
                        "__lockstep_invalid_call", FunctionType::get(emit.getVoidTy(), true)),
                    pointers);
    emit.CreateBr(call.getParent());
    results.emplace_back(call.use_empty() ? nullptr : PoisonValue::get(call.getType()),
                         emit.GetInsertBlock());
    finish(call, results);
  }

  Value *passArgument(CallInst &call, const Argument &parameter, const Frame *frame) {
    Value *value = call.getArgOperand(parameter.getArgNo());
    // The root's own calls get the thread's copy of the kernel's arguments.
    if (!parameter.hasByValAttr() || frame == nullptr)
      return value;
    Type *type = parameter.getParamByValType();
    AllocaInst *copy = Emitter(&root_.getEntryBlock().front()).CreateAlloca(type);
    copy->setMetadata(scratchMark, call.getMetadata(ghostMark));
    Emitter(&call).CreateMemCpy(copy, copy->getAlign(), value, parameter.getParamAlign(),
                                root_.getDataLayout().getTypeAllocSize(type));
    return copy;
  }

  static DILocation *withCaller(DILocation *location, DILocation *caller) {
    if (location == nullptr || location->getLine() == 0)
      return caller;
    return DILocation::get(location->getContext(), location->getLine(), location->getColumn(),
                           location->getScope(), caller);
  }

  void inlineCall(CallInst &call, Function &callee, const Frame *caller) {
    prepare(callee, isForRun_);
    size_ += callee.getInstructionCount();
    if (size_ > maxInstructions)
      throw InputError(std::format(
          "the kernel is too large: with its calls inlined it has more than {} instructions",
          maxInstructions));
    const Frame *frame = &frames_.emplace_back(&callee, caller);

    DenseMap<Value *, Value *> copies;
    for (Argument &parameter : callee.args())
      copies[&parameter] = passArgument(call, parameter, caller);
    BasicBlock *before = openBlockAt(call);
    std::vector<Instruction *> body;
    for (BasicBlock &block : callee) {
      BasicBlock *blockCopy = BasicBlock::Create(root_.getContext(), "", &root_, call.getParent());
      copies[&block] = blockCopy;
      for (Instruction &instruction : block) {
        Instruction *copy = instruction.clone();
        const auto *variable = dyn_cast<AllocaInst>(&instruction);
        if (variable != nullptr && variable->isStaticAlloca())
          copy->insertInto(&root_.getEntryBlock(), root_.getEntryBlock().begin());
        else
          copy->insertInto(blockCopy, blockCopy->end());
        copies[&instruction] = copy;
        body.push_back(copy);
      }
    }
    BranchInst::Create(cast<BasicBlock>(copies[&callee.getEntryBlock()]), before);

    SmallVector<std::pair<Value *, BasicBlock *>> results;
    MDNode *ghost = call.getMetadata(ghostMark);
    for (Instruction *copy : body) {
      for (Use &operand : copy->operands())
        if (Value *mapped = copies.lookup(operand))
          operand = mapped;
      copy->setDebugLoc(withCaller(copy->getDebugLoc(), call.getDebugLoc()));
      if (ghost != nullptr)
        copy->setMetadata(isa<AllocaInst>(copy) ? scratchMark : ghostMark, ghost);
      if (auto *phi = dyn_cast<PHINode>(copy)) {
        for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
          phi->setIncomingBlock(i, cast<BasicBlock>(copies[phi->getIncomingBlock(i)]));
      } else if (auto *inner = dyn_cast<CallInst>(copy)) {
        work_.emplace_back(inner, frame);
      } else if (auto *exit = dyn_cast<ReturnInst>(copy)) {
        results.emplace_back(exit->getReturnValue(), exit->getParent());
        Emitter(exit).CreateBr(call.getParent());
        exit->eraseFromParent();
      }
    }
    finish(call, results);
  }

  Function &root_;
  bool isForRun_;
  std::vector<std::pair<CallInst *, const Frame *>> work_;
  std::vector<std::pair<WeakVH, const Frame *>> recursive_;
  std::size_t recursions_ = 0;
  std::deque<Frame> frames_;
  std::size_t size_ = 0;
};

} // namespace

void markAddressTaken(Module &module) {
  for (Function &function : module)
    if (function.hasAddressTaken())
      function.addFnAttr(addressTaken);
}

void inlineCalls(Function &root, bool isForRun) { Inliner(root, isForRun).run(); }

} // namespace lockstep::frontend
