#pragma once

#include "frontend/compiler.h"
#include "launch/job.h"
#include "launch/outline.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::frontend {

/// One parameter of a kernel, as a host sees it.
struct Formal {
  std::string name;
  /// "float4*"
  std::string type;
  launch::Argument::Kind kind = launch::Argument::Kind::Value;
};

/// A kernel for `Purpose::Run`.
struct Runnable {
  ir::Kernel kernel;
  /// The program's variables that it uses, by their qualified names.
  std::map<std::string, ir::ObjectId> variables;
};

/// A program as a driver holds it. Each kernel has one entry, whatever the host code does.
class BuiltProgram : public Program {
public:
  [[nodiscard]] virtual const std::vector<Formal> &formalsOf(std::size_t kernel) const = 0;
  /// Throws InputError past a limit of size.
  [[nodiscard]] virtual Runnable lowerForRun(std::size_t kernel) = 0;
  /// A variable in global or constant memory, by its qualified name. Its shape is not given.
  [[nodiscard]] virtual std::optional<ir::Object> variable(const std::string &name) const = 0;
};

struct Built {
  /// Null if the source or an option was rejected.
  std::unique_ptr<BuiltProgram> program;
  /// Errors and warnings, as Clang words them.
  std::string log;
  /// The last group along a dimension may have fewer threads than the others.
  bool allowsPartialGroups = false;
  launch::Outline outline;
};

/// Compiles as a driver would: it guesses nothing, and any error fails the whole.
[[nodiscard]] Built build(const launch::Source &source, bool wantsOutline = false);

} // namespace lockstep::frontend
