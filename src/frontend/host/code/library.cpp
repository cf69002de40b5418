#include "frontend/host/code/interpreter.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/Builtins.h>

namespace lockstep::frontend::host {
namespace {

/// The driver promises that rows stay aligned for accesses of up to so many bytes.
constexpr Wide pitchAlignment = 16;

bool isAmong(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

bool startsWithAny(llvm::StringRef name, std::initializer_list<llvm::StringRef> starts) {
  return llvm::any_of(starts, [&](llvm::StringRef start) { return name.starts_with(start); });
}

/// It only looks at a kernel or at the device, so it writes nothing but its results.
bool isQuery(llvm::StringRef name) {
  return startsWithAny(name,
                       {"cudaFuncSet", "cudaFuncGet", "cudaGetDevice", "cudaDeviceGetAttribute",
                        "cudaGetError", "cudaOccupancyMaxActive", "cudaOccupancyAvailable"}) ||
         isAmong(name, {"cudaGetLastError", "cudaPeekAtLastError", "cudaSetDevice",
                        "cudaOccupancyMaxPotentialBlockSize",
                        "cudaOccupancyMaxPotentialBlockSizeWithFlags"});
}

/// It keeps no pointer into host memory, but may wait for work that writes there.
bool keepsNoPointer(llvm::StringRef name) {
  return startsWithAny(name, {"cudaEvent", "cudaStreamCreate", "cudaMemset", "cudaFree"}) ||
         (name.starts_with("cudaMemcpy") && !name.contains("Async"));
}

/// Functions of the C library that Clang has no knowledge of, and which call nothing back.
bool isPlainC(llvm::StringRef name) {
  return isAmong(name, {"rand", "srand", "atoi", "atol", "atof", "time", "clock", "getenv", "puts",
                        "fflush", "gettimeofday", "clock_gettime"});
}

} // namespace

bool Interpreter::callLibrary(const Call &call) {
  const clang::FunctionDecl &decl = *call.function->decl;
  llvm::StringRef name = libraryName(decl);
  if (name.empty() || call.self != nullptr || call.source == nullptr ||
      (call.function->hasBody && !call.function->isInSystemHeader))
    return false;
  name.consume_front("__builtin_");
  name.consume_back("_ptsz");
  const bool isGlobal = decl.getDeclContext()->getRedeclContext()->isTranslationUnit();
  if (isGlobal && name.starts_with("cuda"))
    return launchThroughRuntime(call, name) || callRuntime(call, name);
  if ((isGlobal || decl.isInStdNamespace()) && callHelper(call, name))
    return true;

  const auto keepsAddress = [](const clang::Expr *argument) {
    const clang::QualType target = argument->getType()->getPointeeType();
    return !argument->getType()->isScalarType() || argument->isGLValue() ||
           (!target.isNull() && (target->isPointerType() || target->isFunctionType()));
  };
  const unsigned builtin = decl.getBuiltinID();
  const bool isPlain = (isGlobal && isPlainC(name)) ||
                       (builtin != 0 && (context_.BuiltinInfo.isPredefinedLibFunction(builtin) ||
                                         context_.BuiltinInfo.isConst(builtin)));
  if (!isPlain || name.starts_with("pthread") ||
      llvm::any_of(call.source->arguments(), keepsAddress))
    return false;
  // The result may point into an argument.
  if (!call.source->getType()->isArithmeticType())
    for (const Expr argument : call.arguments)
      machine_.escape(argument);
  writeThroughArguments(call, name.contains("printf"));
  giveAnyResult(call);
  return true;
}

bool Interpreter::callHelper(const Call &call, llvm::StringRef name) {
  const Arguments &arguments = call.arguments;
  const clang::QualType type = call.source->getType();
  const auto allHaveResultType = [&] {
    return llvm::all_of(call.source->arguments(), [&](const clang::Expr *argument) {
      return argument->isPRValue() && context_.hasSameUnqualifiedType(argument->getType(), type);
    });
  };
  Expr result = nullptr;
  if ((arguments.size() == 1 &&
       isAmong(name, {"move", "forward", "addressof", "__addressof", "as_const", "launder"})) ||
      (arguments.size() == 2 && name == "expect")) {
    result = arguments[0];
  } else if (arguments.size() == 1 && isAmong(name, {"ceil", "ceilf", "floor", "floorf"}) &&
             layout_.scalar(type) && allHaveResultType()) {
    result = reals_.round(arguments[0], name.starts_with("ceil"));
  } else if (arguments.size() == 2 && isAmong(name, {"min", "max"}) && type->isIntegerType() &&
             allHaveResultType()) {
    result = pool_.binary(name == "min" ? Kind::Min : Kind::Max, arguments[0], arguments[1]);
  } else if (arguments.size() == 3 && isAmong(name, {"memcpy", "memmove", "memset"})) {
    machine_.escapeContents(arguments[1]);
    machine_.clobber(arguments[0]);
    result = arguments[0];
  } else {
    return false;
  }
  machine_.store(call.result, result);
  return true;
}

bool Interpreter::callRuntime(const Call &call, llvm::StringRef name) {
  const Arguments &arguments = call.arguments;
  const auto allocate = [&](Expr bytes) {
    const Expr start = pool_.unknown(sizeType, {}, Origin::Input);
    allocations_[start] = bytes;
    machine_.store(arguments[0], start);
  };
  if (isAmong(name, {"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync", "cudaMallocHost",
                     "cudaHostAlloc"})) {
    allocate(arguments[1]);
  } else if (name == "cudaMallocPitch") {
    const Expr pitch = pool_.unknown(sizeType, "pitch");
    machine_.store(arguments[1], pitch);
    machine_.assume(pool_.atMost(arguments[2], pitch));
    machine_.assume(
        pool_.equal(pool_.binary(Kind::Rem, pitch, pool_.constant(pitchAlignment, sizeType)),
                    pool_.constant(0, sizeType)));
    allocate(pool_.binary(Kind::Mul, pitch, arguments[3]));
  } else if (name == "cudaGetSymbolAddress") {
    machine_.store(arguments[0], arguments[1]);
  } else if (isQuery(name)) {
    writeThroughArguments(call, true);
  } else if (keepsNoPointer(name)) {
    writeThroughArguments(call, true);
    machine_.clobberShared();
    if (name.contains("ToSymbol"))
      resets_.note(arguments[0]);
    else if (name.contains("3D") || name.contains("Batch"))
      resets_.noteAll();
  } else {
    if (name == "cudaMemcpyAsync")
      resets_.note(arguments[0]);
    else if (!name.ends_with("Synchronize") && name != "cudaStreamWaitEvent")
      resets_.noteAll();
    callUnknown({nullptr, nullptr, call.arguments, call.result, call.source});
    return true;
  }
  giveAnyResult(call);
  return true;
}

/// `restIsRead` is about the arguments that have no parameter.
void Interpreter::writeThroughArguments(const Call &call, bool restIsRead) {
  const clang::FunctionDecl &decl = *call.function->decl;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const bool isDeclared = index < decl.getNumParams();
    const clang::QualType type =
        isDeclared ? decl.getParamDecl(index)->getType() : call.source->getArg(index)->getType();
    if (!type->isPointerOrReferenceType() || type->getPointeeType()->isFunctionType())
      continue;
    machine_.escapeContents(argument);
    // A handle points to a type that only the library knows.
    const clang::QualType target = type->getPointeeType();
    const clang::RecordDecl *record = target->getAsRecordDecl();
    const bool isHandle =
        record != nullptr && (!record->isCompleteDefinition() || record->getName() == "_IO_FILE");
    if (!target.isConstQualified() && !isHandle && (isDeclared || !restIsRead))
      machine_.clobber(argument);
  }
}

} // namespace lockstep::frontend::host
