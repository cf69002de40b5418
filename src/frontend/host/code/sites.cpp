#include "frontend/host/code/interpreter.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace lockstep::frontend::host {

Place Interpreter::placeOf(clang::SourceLocation location) const {
  const clang::PresumedLoc place = context_.getSourceManager().getPresumedLoc(location);
  if (place.isInvalid())
    return {};
  return {llvm::sys::path::filename(place.getFilename()).str(), place.getLine()};
}

void Interpreter::launch(const clang::CUDAKernelCallExpr &source) {
  const Expr pointer = evaluate(source.getCallee());
  // In a function that may also run on the device, two null pointers come before the grid.
  const clang::CallExpr &configuration = *source.getConfig();
  const Arguments sizes = evaluateUnordered(
      llvm::ArrayRef(configuration.getArgs(), configuration.getNumArgs())
          .drop_until([](const clang::Expr *size) { return size->getType()->isRecordType(); }));
  if (sizes.size() < 3)
    throw Unfollowable();
  Arguments arguments = evaluateUnordered({source.getArgs(), source.getNumArgs()});
  frame().location = source.getBeginLoc();
  const clang::QualType type = source.getCallee()->getType()->getPointeeType();
  launch(pointer, {sizes[0], sizes[1], pool_.convert(sizes[2], sizeType), true},
         [&](const clang::FunctionDecl &kernel) -> std::optional<Arguments> {
           if (type.isNull() ||
               !context_.hasSameFunctionTypeIgnoringExceptionSpec(type, kernel.getType()))
             return std::nullopt;
           return arguments;
         });
  for (const Expr argument : arguments)
    machine_.escape(argument);
}

bool Interpreter::launchThroughRuntime(const Call &call, llvm::StringRef name) {
  const Arguments &given = call.arguments;
  const bool hasRecord = name == "cudaLaunchKernelEx" || name == "cudaLaunchKernelExC";
  if (!hasRecord && name != "cudaLaunchKernel" && name != "cudaLaunchCooperativeKernel")
    return false;
  // The runtime reads each argument through its address, and keeps only the value.
  const auto valueAt = [&](Expr address, clang::QualType type) {
    const std::optional<Type> scalar = layout_.scalar(type);
    machine_.escapeContents(address);
    return scalar ? machine_.load(address, *scalar) : address;
  };
  const ArgumentReader fromArray = [&](const clang::FunctionDecl &kernel) {
    Arguments arguments;
    for (const auto [index, parameter] : llvm::enumerate(kernel.parameters())) {
      const Expr place = pool_.offset(given[hasRecord ? 2 : 3],
                                      sizeType.bytes() * static_cast<std::int64_t>(index));
      arguments.push_back(valueAt(machine_.load(place, sizeType), parameter->getType()));
    }
    return arguments;
  };
  const ArgumentReader fromPack =
      [&](const clang::FunctionDecl &kernel) -> std::optional<Arguments> {
    if (given.size() != kernel.getNumParams() + 2)
      return std::nullopt;
    Arguments arguments;
    for (const auto [index, parameter] : llvm::enumerate(kernel.parameters())) {
      const clang::QualType from = call.source->getArg(index + 2)->getType();
      const clang::QualType to = parameter->getType();
      const std::optional<Type> type = layout_.scalar(to);
      const Expr value = valueAt(given[index + 2], from);
      const bool arePointers = to->isPointerType() && from->isPointerType() &&
                               (to->getPointeeCXXRecordDecl() == nullptr ||
                                to->getPointeeCXXRecordDecl() == from->getPointeeCXXRecordDecl());
      if (context_.hasSameUnqualifiedType(from, to) || arePointers)
        arguments.push_back(value);
      else if (from->isNullPtrType() && type)
        arguments.push_back(pool_.constant(0, *type));
      else if (from->isIntegralOrEnumerationType() && to->isIntegralOrEnumerationType() && type)
        arguments.push_back(type == boolType ? pool_.nonZero(value) : pool_.convert(value, *type));
      else if (type && layout_.scalar(from))
        arguments.push_back(pool_.unknown(*type));
      else
        return std::nullopt;
    }
    return arguments;
  };

  const std::size_t visits = trace_.visits.size();
  const bool launchedUnknown = std::exchange(trace_.launchesUnknown, false);
  if (hasRecord) {
    const clang::QualType type = call.source->getArg(0)->getType()->getPointeeType();
    const auto field = [&](std::string_view path) {
      const auto &leaves = layout_.leaves(type).scalars;
      const auto leaf = std::ranges::find(leaves, path, &Layout::Leaf::path);
      if (leaf == leaves.end())
        throw Unfollowable();
      return pool_.offset(given[0], leaf->offset);
    };
    launch(given[1],
           {field(".gridDim.x"), field(".blockDim.x"),
            machine_.load(field(".dynamicSmemBytes"), sizeType)},
           name == "cudaLaunchKernelEx" ? fromPack : fromArray);
  } else {
    launch(given[0], {given[1], given[2], given[4], name == "cudaLaunchKernel"}, fromArray);
  }
  if (trace_.launchesUnknown || trace_.visits.size() == visits)
    for (const Expr argument : given | std::views::drop(hasRecord ? 2 : 1))
      machine_.escape(argument);
  trace_.launchesUnknown |= launchedUnknown;
  giveAnyResult(call);
  return true;
}

void Interpreter::launch(Expr pointer, const Configuration &configuration,
                         const ArgumentReader &read) {
  if (!isLive())
    return;
  forEachTarget(pointer, [&](const Function *kernel) {
    if (kernel == nullptr) {
      trace_.launchesUnknown = true;
      resets_.noteAll();
      return;
    }
    const std::optional<Arguments> arguments =
        kernel->decl->isInvalidDecl() ? std::nullopt : read(*kernel->decl);
    if (arguments && kernel->isKernel)
      return visit(*kernel, configuration, *arguments);
    machine_.escape(addressOf(*kernel->decl));
    resets_.noteAll();
  });
}

void Interpreter::visit(const Function &kernel, const Configuration &configuration,
                        const Arguments &arguments) {
  // Where a wrapper makes the launch, the site is where the kernel is named.
  const auto callers = std::ranges::subrange(frames_.begin() + 1, frames_.end());
  auto site =
      std::ranges::find_last_if(callers, [&](const Frame &caller) {
        return caller.function->mentions.functions.contains(kernel.decl->getCanonicalDecl());
      }).begin();
  if (site == frames_.end())
    --site;
  Visit made{.site = placeOf(site->location),
             .facts = machine_.now.facts,
             .sharedBytes = configuration.sharedBytes,
             .isPlain = configuration.isPlain};
  for (const Frame &caller : std::ranges::subrange(callers.begin() + 1, site + 1))
    if (const clang::FunctionDecl &decl = *caller.function->decl;
        decl.isExternallyVisible() && decl.getIdentifier() != nullptr &&
        !caller.function->isEntry && !caller.function->isInSystemHeader &&
        caller.function->leadsToLaunch)
      made.callers.insert(decl.getNameAsString());

  for (const Expr sizes : {configuration.block, configuration.grid})
    for (std::int64_t dimension = 0; dimension < 3; ++dimension)
      made.values.push_back(
          machine_.load(pool_.offset(sizes, dimension * unsignedType.bytes()), unsignedType));
  for (const Part &part : layout_.signatureOf(*kernel.decl).parts) {
    const Expr argument = arguments[part.argument];
    const Expr value = layout_.scalar(kernel.decl->getParamDecl(part.argument)->getType())
                           ? pool_.convert(argument, part.type)
                           : machine_.load(pool_.offset(argument, part.offset), part.type);
    made.values.push_back(value);
    made.lengths.push_back(part.isPointer ? lengthBehind(value)
                                          : pool_.constant(noLength, sizeType));
  }
  if (!trace_.repeated.contains(&kernel) && llvm::any_of(trace_.visits, [&](const auto &earlier) {
        return earlier.first == &kernel && earlier.second.isOnWayTo(made);
      }))
    trace_.repeated.insert(&kernel);
  addLeftovers(kernel, made);
  trace_.visits.emplace_back(&kernel, std::move(made));
}

void Interpreter::addOverlaps() {
  ExprMap<std::string> symbols;
  for (const auto &[variable, address] : globals_)
    if (variable->hasAttr<clang::CUDADeviceAttr>() || variable->hasAttr<clang::CUDAConstantAttr>())
      symbols[address] = clang::ASTNameGenerator(variable->getASTContext()).getName(variable);
  decltype(trace_.visits) added;
  for (auto &[kernel, made] : trace_.visits) {
    const Signature signature = layout_.signatureOf(*kernel->decl);
    auto others = std::ranges::to<std::vector>(symbols | std::views::keys);
    made.symbols = symbols;
    auto written = std::ranges::to<ExprSet>(others);
    for (const auto [index, part] : llvm::enumerate(signature.parts)) {
      const Expr pointer = made.values[firstPartSlot + index];
      if (!part.isPointer)
        continue;
      for (const Expr other : others)
        if (aliases_.mayMeetUnseen(pointer, other) ||
            ((!part.pointsToConst || written.contains(other)) &&
             machine_.wereOne(pointer, other))) {
          Visit &joined = added.emplace_back(kernel, made).second;
          joined.values[firstPartSlot + index] = pool_.offset(other, pool_.unknown(longType));
          std::ranges::fill(joined.lengths, pool_.constant(noLength, sizeType));
        }
      others.push_back(pointer);
      if (!part.pointsToConst)
        written.insert(pointer);
    }
  }
  trace_.visits.append_range(added | std::views::as_rvalue);
}

Expr Interpreter::lengthBehind(Expr pointer) {
  if (pointer->kind == Kind::Choice)
    return pool_.choice(pointer->at(0), lengthBehind(pointer->at(1)), lengthBehind(pointer->at(2)));
  const auto allocation = allocations_.find(pool_.split(pointer).first);
  return allocation == allocations_.end() ? pool_.constant(noLength, sizeType) : allocation->second;
}

} // namespace lockstep::frontend::host
