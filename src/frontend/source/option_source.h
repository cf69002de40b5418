#pragma once

#include "frontend/compiler.h"

#include <expected>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace lockstep::frontend {

/// What an expression in an option can see of a kernel.
struct KernelScope {
  struct Argument {
    std::string name;
    /// A name for its type that is valid at the end of the file.
    std::string type;
    bool isInteger = false;
    bool isPointer = false;
    bool pointsToVoid = false;
  };
  std::vector<Argument> arguments;
  /// The values of integer template parameters, as source text.
  std::map<std::string, std::string> constants;
};

/// Turns the user's lengths and preconditions into source text, to be compiled after the file.
class OptionSource {
public:
  /// `isGlobal` says whether a name is a keyword, macro, type or value at the end of the file.
  OptionSource(const CompileOptions &options, ir::Language language,
               std::function<bool(const std::string &)> isGlobal);

  /// Defines a kernel for each option that fits, lengths first, and gives their symbols.
  std::vector<std::string> addKernel(const KernelScope &scope);

  /// The same for those of CompileOptions::kernelOptions that are meant for this kernel. One that
  /// names the kernel and does not fit it gives the reason instead.
  std::map<std::size_t, std::expected<std::string, std::string>>
  addOwnOptions(const KernelScope &scope, const std::string &kernel, const std::string &file);

  [[nodiscard]] const std::string &text() const { return text_; }
  [[nodiscard]] std::map<std::string, std::string> unused() const;

private:
  /// `buffer` is empty for a precondition.
  std::expected<std::string, std::string> add(const KernelScope &scope, const std::string &origin,
                                              const std::string &buffer,
                                              const std::string &expression);
  std::string define(const KernelScope &scope, bool widen, const std::string &option,
                     const std::string &call, const std::string &expression,
                     const std::string &rest);

  const CompileOptions &options_;
  ir::Language language_;
  std::function<bool(const std::string &)> isGlobal_;
  std::string text_;
  unsigned defined_ = 0;
  std::set<std::string> used_;
  std::map<std::string, std::string> misfits_;
};

/// Throws InputError if the text of an option could be anything but one expression.
void checkOptionExpressions(const CompileOptions &options);

} // namespace lockstep::frontend
