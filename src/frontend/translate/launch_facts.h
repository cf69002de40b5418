#pragma once

#include "frontend/host/host_launch.h"
#include "frontend/translate/arguments.h"
#include "launch/launch.h"

namespace lockstep::frontend {

/// Makes what is known of a launch hold in a kernel. Its statements have no location.
class LaunchFacts {
public:
  LaunchFacts(host::HostLaunch known, Arguments &arguments, Declarations &declarations);

  /// Before the kernel is called: moves the pointers.
  void bind(Emitter &emit);
  /// Once the function is normalised: states the rest, where it bears on what the kernel does.
  void finish(llvm::Function &function, const launch::Family &given);

  /// Adds the constants to what the user gave.
  [[nodiscard]] launch::Family family(launch::Family given) const;
  [[nodiscard]] bool hasConditions() const { return !known_.launch.conditions.empty(); }
  /// Without the facts that `finish` found no use for.
  [[nodiscard]] std::vector<std::string> assumptions() const;

private:
  [[nodiscard]] const Arguments::Part *argumentAt(std::size_t part) const;
  llvm::Value *valueOf(Emitter &emit, host::Expr expr);
  llvm::Value *leafValue(Emitter &emit, host::Expr leaf);
  llvm::Value *quotientAsBounds(Emitter &emit, host::Expr condition);
  void setLength(Emitter &emit, ir::ObjectId object, host::Expr bytes, std::int64_t most);
  void restoreDivisions(llvm::Function &function);
  void dropUnused(llvm::Function &function);
  void openLeftovers(Emitter &emit, llvm::Function &function);
  void limitBlock(Emitter &emit, llvm::Function &function, const launch::Family &given);

  host::HostLaunch known_;
  Arguments &arguments_;
  Declarations &declarations_;
  /// By part, before any was moved.
  std::map<std::size_t, ir::ObjectId> objects_;
  /// The integer parts that the kernel does not read.
  std::set<std::size_t> unused_;
  bool limitsBlock_ = false;
  /// The kernel asks for a cooperative launch, which this is not.
  bool lacksGrid_ = false;
  /// The objects that hold what an earlier launch left.
  std::set<std::string> left_;
};

} // namespace lockstep::frontend
