#include "frontend/source/switches.h"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace lockstep::frontend {
namespace {

class SwitchFinder : public clang::PPCallbacks {
public:
  SwitchFinder(clang::Preprocessor &preprocessor, Compilation &result)
      : preprocessor_(preprocessor), result_(result) {}

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*endif*/) override {
    const clang::SourceManager &sources = preprocessor_.getSourceManager();
    if (sources.isInSystemHeader(range.getBegin()))
      return;
    const llvm::StringRef text = clang::Lexer::getSourceText(
        clang::CharSourceRange::getCharRange(range), sources, preprocessor_.getLangOpts());
    // Names with a leading underscore are the compiler's or the system's to define.
    static const llvm::Regex opening(
        "^#[ \t]*if(def[ \t]|[ \t]+defined[ \t]*\\(?|[ \t])[ \t]*([A-Za-z][A-Za-z0-9_]*)"
        "[ \t]*\\)?[ \t]*(/[/*].*)?\r?$");
    static const llvm::Regex definition("^#[ \t]*define[ \t]+([A-Za-z0-9_]+)");
    llvm::SmallVector<llvm::StringRef> parts;
    if (!text.contains("define") || !opening.match(text.split('\n').first, &parts) ||
        preprocessor_.isMacroDefined(parts[2]))
      return;
    const std::string name = parts[2].str();
    // A name that an `#elif` defines too leaves a choice.
    std::string branch = name;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      const llvm::StringRef directive = line.ltrim();
      if (!directive.starts_with("#"))
        continue;
      if (directive.drop_front().ltrim().starts_with("elif"))
        branch.clear();
      else if (definition.match(directive, &parts))
        result_.switches[parts[1].str()].insert(branch);
    }
  }

private:
  clang::Preprocessor &preprocessor_;
  Compilation &result_;
};

} // namespace

void noteSwitches(clang::Preprocessor &preprocessor, Compilation &result) {
  preprocessor.addPPCallbacks(std::make_unique<SwitchFinder>(preprocessor, result));
}

std::set<std::string> neededSwitches(const Compilation &result) {
  std::set<std::string> needed;
  for (const std::string &name : result.undeclaredNames) {
    const auto found = result.switches.find(name);
    const auto lacksIt = [&](const Program::Entry &entry) {
      return entry.error.contains("'" + name + "'");
    };
    if (found != result.switches.end() && found->second.size() == 1 &&
        !found->second.contains("") &&
        (!result.module || std::ranges::any_of(result.entries, lacksIt)))
      needed.insert_range(found->second);
  }
  return needed;
}

} // namespace lockstep::frontend
