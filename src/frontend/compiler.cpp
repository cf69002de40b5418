#include "frontend/compiler.h"

#include "frontend/build.h"
#include "frontend/builtins/expand.h"
#include "frontend/host/launches/given.h"
#include "frontend/large_stack.h"
#include "frontend/normalise/annotation_effects.h"
#include "frontend/normalise/passes.h"
#include "frontend/source/compile_file.h"
#include "frontend/translate/arguments.h"
#include "frontend/translate/launch_facts.h"
#include "frontend/translate/translate.h"
#include "ir/validate.h"
#include "support/error.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <ranges>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Clang makes an OpenCL kernel a wrapper around a function with its body.
Function *bodyOf(Module &module, const std::string &symbol) {
  Function *kernel = module.getFunction(symbol);
  if (kernel == nullptr || kernel->isDeclaration())
    throw InputError("this kernel, or an option for it, needs code that does not compile");
  Function *body = module.getFunction("__clang_ocl_kern_imp_" + symbol);
  return body != nullptr && body->getFunctionType() == kernel->getFunctionType() ? body : kernel;
}

std::optional<std::array<std::uint64_t, 3>> requiredBlock(const Function &kernel) {
  const MDNode *sizes = kernel.getMetadata("reqd_work_group_size");
  if (sizes == nullptr)
    return std::nullopt;
  const auto size = [&](unsigned i) {
    return mdconst::extract<ConstantInt>(sizes->getOperand(i))->getZExtValue();
  };
  return std::array{size(0), size(1), size(2)};
}

std::optional<std::uint64_t> requiredSubGroup(const Function &kernel) {
  const MDNode *size = kernel.getMetadata("intel_reqd_sub_group_size");
  if (size == nullptr)
    return std::nullopt;
  return mdconst::extract<ConstantInt>(size->getOperand(0))->getZExtValue();
}

/// Gives the function a body that only returns, and gives that instruction.
Instruction *startEmpty(Function &function) {
  function.deleteBody();
  return ReturnInst::Create(function.getContext(),
                            BasicBlock::Create(function.getContext(), "", &function));
}

void markUnreachable(Function &function) {
  for (UnreachableInst *end : allOf<UnreachableInst>(function)) {
    const Instruction *last = end->getPrevNode();
    const bool isAccountedFor = last != nullptr && (immediateOf(last, ir::Op::Assert) ||
                                                    immediateOf(last, ir::Op::Unsupported));
    if (!isAccountedFor)
      Emitter(end).unsupported("code that is marked as unreachable", end->getType());
  }
}

void checkLengths(Function &function, const ir::Kernel &kernel) {
  for (const CallInst *call : allOf<CallInst>(function)) {
    const std::optional<std::uint64_t> object = immediateOf(call, ir::Op::SetLength);
    if (!object)
      continue;
    if (!call->getParent()->isEntryBlock())
      throw InputError("a length given with --size must be plain arithmetic on the arguments");
    if (const auto *bytes = dyn_cast<ConstantInt>(call->getArgOperand(0));
        bytes != nullptr && bytes->isNegative())
      throw InputError("--size: the length of '" + kernel.objects[*object].name +
                       "' must have an integer type and not be negative");
  }
}

class CompiledProgram : public BuiltProgram {
public:
  CompiledProgram(std::unique_ptr<LLVMContext> context, Compilation compilation,
                  const CompileOptions &options)
      : context_(std::move(context)), compilation_(std::move(compilation)),
        module_(*compilation_.module), gpuverify_(options.gpuverify),
        checksArithmetic_(options.checksArithmetic), purpose_(options.purpose),
        kernelOptions_(options.kernelOptions) {
    markAddressTaken(module_);
    interceptLibrary(module_, purpose_);
  }

  [[nodiscard]] const std::vector<Entry> &kernels() const override { return compilation_.entries; }

  [[nodiscard]] std::map<std::string, std::string> unusedOptions() const override {
    return compilation_.unusedOptions;
  }

  void choose(const std::vector<std::size_t> &kernelOptions) override { chosen_ = kernelOptions; }

  [[nodiscard]] ir::Kernel lower(std::size_t index) override {
    return lowerLaunched(index, {}, HostFacts::All).kernel;
  }

  [[nodiscard]] Launched lowerLaunched(std::size_t index, const launch::Family &given,
                                       HostFacts wanted) override {
    return translateKernel(index, given, wanted, [](Declarations &) {});
  }

  [[nodiscard]] const std::vector<Formal> &formalsOf(std::size_t index) const override {
    return compilation_.symbols.at(index).formals;
  }

  [[nodiscard]] Runnable lowerForRun(std::size_t index) override {
    Runnable result;
    const auto listVariables = [&](Declarations &declarations) {
      for (const GlobalVariable &global : module_.globals())
        if (declarations.hasObject(global) && global.getAddressSpace() != localAddressSpace)
          result.variables[demangle(global.getName())] = declarations.objectOf(global);
    };
    onLargeStack(
        [&] { result.kernel = translateKernel(index, {}, HostFacts::None, listVariables).kernel; });
    return result;
  }

  [[nodiscard]] std::optional<ir::Object> variable(const std::string &name) const override {
    for (const GlobalVariable &global : module_.globals()) {
      if (global.getAddressSpace() == localAddressSpace || demangle(global.getName()) != name)
        continue;
      ir::Kernel holder{.purpose = purpose_};
      const ir::ObjectId id = Declarations(holder, module_.getDataLayout()).objectOf(global);
      return std::move(holder.objects[id]);
    }
    return std::nullopt;
  }

private:
  [[nodiscard]] Launched translateKernel(std::size_t index, const launch::Family &given,
                                         HostFacts wanted,
                                         function_ref<void(Declarations &)> inspect) {
    const Entry &entry = compilation_.entries.at(index);
    const KernelSymbols &symbols = compilation_.symbols[index];
    if (entry.uninstantiated)
      throw InputError("nothing instantiates the kernel template '" + entry.name + "'");
    if (!entry.error.empty())
      throw InputError(entry.error);
    Function *body = bodyOf(module_, symbols.kernel);
    ir::Kernel kernel{.name = entry.name,
                      .language = module_.getTargetTriple().isNVPTX() ? ir::Language::Cuda
                                                                      : ir::Language::OpenCL,
                      .purpose = purpose_,
                      .requiredBlock = requiredBlock(*module_.getFunction(symbols.kernel)),
                      .requiredSubGroup = requiredSubGroup(*module_.getFunction(symbols.kernel))};
    Declarations declarations(kernel, module_.getDataLayout());

    Function &root = *Function::Create(FunctionType::get(Type::getVoidTy(*context_), false),
                                       Function::ExternalLinkage, "lockstep.thread", module_);
    Emitter emit(startEmpty(root));
    const auto names = symbols.formals | std::views::transform(&Formal::name);
    Arguments arguments(emit, *body, {names.begin(), names.end()}, declarations);
    if (DISubprogram *source = body->getSubprogram())
      kernel.location =
          declarations.locationOf(DILocation::get(*context_, source->getLine(), 1, source));
    const host::HostLaunch known = knownOf(symbols, given, wanted);
    LaunchFacts facts(known, arguments, declarations);
    facts.bind(emit);
    for (const std::string &option : optionsOf(symbols))
      emit.CreateCall(bodyOf(module_, option), arguments.values());
    for (Function &function : module_)
      if (function.getName().starts_with("__lockstep_axiom_"))
        emit.CreateCall(&function);
    emit.CreateCall(body, arguments.values());

    normalise(root, arguments, kernel);
    facts.finish(root, given);
    translate(root, declarations);
    inspect(declarations);
    root.eraseFromParent();
    ir::validate(kernel);
    Launched launched{std::move(kernel), facts.family(given), facts.assumptions()};
    launched.hasConditions = facts.hasConditions();
    if (!known.launch.openBecause.empty())
      launched.notes.push_back("checked for any launch, since " + known.launch.openBecause);
    return launched;
  }

  [[nodiscard]] host::HostLaunch knownOf(const KernelSymbols &symbols, const launch::Family &given,
                                         HostFacts wanted) const {
    if (!symbols.launch || wanted == HostFacts::None)
      return {};
    host::HostLaunch known = *symbols.launch;
    if (host::isWhole(given)) {
      known.launch = overlapsOf(known.launch);
      if (known.launch.pointers.empty())
        return {};
    }
    std::set<std::string> sized;
    for (const std::size_t index : chosen_)
      sized.insert(kernelOptions_[index].buffer);
    if (wanted == HostFacts::Unrelated)
      dropConditions(known.launch);
    std::vector launches = {wanted == HostFacts::Outline ? outlineOf(known.launch) : known.launch};
    yieldToOptions(*known.pool, known.signature, given, sized, launches);
    known.launch = std::move(launches.front());
    return known;
  }

  [[nodiscard]] std::vector<std::string> optionsOf(const KernelSymbols &symbols) const {
    std::vector<std::string> options;
    for (const std::size_t index : chosen_)
      if (const auto own = symbols.ownOptions.find(index); own != symbols.ownOptions.end()) {
        if (!own->second)
          throw InputError(own->second.error());
        options.push_back(*own->second);
      }
    options.append_range(symbols.options);
    return options;
  }

  void normalise(Function &root, Arguments &arguments, const ir::Kernel &kernel) const {
    inlineCalls(root, purpose_ == ir::Purpose::Run);
    // Built-ins need their constant operands.
    simplify(root);
    expandSmallTransfers(root);
    if (checksArithmetic_ && kernel.language == ir::Language::OpenCL)
      assertDomains(root);
    expandBuiltins(root, kernel, gpuverify_);
    for (const Instruction *instruction : allOf<Instruction>(root))
      rejectAnnotationEffect(*instruction);
    checkMarkedSubscripts(root);
    arguments.settleStructs();
    markUnreachable(root);
    if (purpose_ == ir::Purpose::Run)
      giveLoopsOneEntry(root);
    if (!normaliseControlFlow(root)) {
      Emitter emit(startEmpty(root));
      emit.unsupported("a computed jump, or one into the middle of a loop", emit.getVoidTy());
    }
    checkLengths(root, kernel);
  }

  std::unique_ptr<LLVMContext> context_;
  Compilation compilation_;
  Module &module_;
  bool gpuverify_;
  bool checksArithmetic_;
  ir::Purpose purpose_;
  std::vector<KernelOption> kernelOptions_;
  std::vector<std::size_t> chosen_;
};

} // namespace

std::unique_ptr<Program> compile(const std::filesystem::path &file, const CompileOptions &options) {
  auto context = std::make_unique<LLVMContext>();
  Compilation compilation = compileFile(file, options, *context);
  return std::make_unique<CompiledProgram>(std::move(context), std::move(compilation), options);
}

Built build(const launch::Source &source, bool wantsOutline) try {
  DriverOptions options = readDriverOptions(source);
  // In these cases Clang reads another text than the source's.
  options.compile.wantsOutline = wantsOutline && !options.isLenient && !options.defaultsToDevice;
  Built built = {.allowsPartialGroups = options.allowsPartialGroups};
  onLargeStack([&] {
    auto context = std::make_unique<LLVMContext>();
    Compilation compilation = compileSource(source, options, *context);
    built.log = compilation.diagnostics;
    built.outline = std::move(compilation.outline);
    if (compilation.module)
      built.program = std::make_unique<CompiledProgram>(std::move(context), std::move(compilation),
                                                        options.compile);
  });
  return built;
} catch (const InputError &error) {
  const std::string message = error.what();
  return {.log = message.starts_with("error: ") ? message : "error: " + message};
}

} // namespace lockstep::frontend

#ifdef __SANITIZE_ADDRESS__
/// LLVM's allocator poisons memory in the parts compiled here, and its libraries do not unpoison
/// it.
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }
#endif
