#include "frontend/host/code/device_text.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

namespace lockstep::frontend::host {

class DeviceText::Listener : public clang::PPCallbacks {
public:
  explicit Listener(DeviceText &text)
      : text_(text), sources_(text.preprocessor_.getSourceManager()) {}

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition & /*definition*/,
                    clang::SourceRange range, const clang::MacroArgs *arguments) override {
    if (!depends(name))
      return;
    lastUse_ = sources_.getExpansionLoc(name.getLocation());
    text_.mark(lastUse_, lastUse_);
    // It may drop an argument that the host keeps.
    if (arguments != nullptr && !sources_.isInSystemHeader(lastUse_))
      text_.skipped_.insert_range(text_.wordsIn(sources_.getExpansionRange(range).getAsRange()));
  }

  void MacroDefined(const clang::Token &name, const clang::MacroDirective * /*macro*/) override {
    if (isInside() && !sources_.isInSystemHeader(name.getLocation()))
      macros_.insert(name.getIdentifierInfo()->getName());
  }

  void If(clang::SourceLocation place, clang::SourceRange condition,
          ConditionValueKind /*value*/) override {
    open_.push_back(depends(place, condition));
  }
  void Ifdef(clang::SourceLocation /*place*/, const clang::Token &name,
             const clang::MacroDefinition & /*definition*/) override {
    open_.push_back(depends(name));
  }
  void Ifndef(clang::SourceLocation place, const clang::Token &name,
              const clang::MacroDefinition &definition) override {
    Ifdef(place, name, definition);
  }
  void Elif(clang::SourceLocation place, clang::SourceRange condition, ConditionValueKind value,
            clang::SourceLocation /*start*/) override {
    if (value != CVK_NotEvaluated && !open_.empty() && depends(place, condition))
      open_.back() = true;
  }
  using PPCallbacks::Elifdef;
  void Elifdef(clang::SourceLocation /*place*/, const clang::Token &name,
               const clang::MacroDefinition & /*definition*/) override {
    if (!open_.empty() && depends(name))
      open_.back() = true;
  }
  using PPCallbacks::Elifndef;
  void Elifndef(clang::SourceLocation place, const clang::Token &name,
                const clang::MacroDefinition &definition) override {
    Elifdef(place, name, definition);
  }

  void Endif(clang::SourceLocation place, clang::SourceLocation start) override {
    if (open_.empty() || !open_.pop_back_val())
      return;
    text_.mark(start, place);
    lastEnd_ = place;
    const std::vector<llvm::StringRef> words = text_.wordsIn({start, place});
    for (std::size_t i = 2; i < words.size(); ++i)
      if (words[i - 2] == "#" && (words[i - 1] == "define" || words[i - 1] == "undef"))
        macros_.insert(words[i]);
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation end) override {
    if ((!isInside() && end != lastEnd_) || sources_.isInSystemHeader(range.getBegin()))
      return;
    const std::vector<llvm::StringRef> words = text_.wordsIn(range);
    text_.skipped_.insert_range(words);
    noteDeclarations(words);
    for (std::size_t i = 2; i < words.size(); ++i)
      text_.skipsFile_ |= words[i - 2] == "#" && words[i - 1] == "include" && words[i] != "<";
  }

  void FileChanged(clang::SourceLocation place, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*before*/) override {
    // A library is the same wherever it is first included.
    if (reason == EnterFile && kind == clang::SrcMgr::C_User && isInside())
      text_.mark(place, sources_.getLocForEndOfFile(sources_.getFileID(place)));
  }

private:
  /// Outside braces, `TYPE name(` may be an overload and `struct name<` a specialisation.
  void noteDeclarations(llvm::ArrayRef<llvm::StringRef> words) {
    int depth = 0;
    for (std::size_t i = 1; i + 1 < words.size(); ++i) {
      depth += static_cast<int>(words[i] == "{") - static_cast<int>(words[i] == "}");
      const llvm::StringRef before = words[i - 1];
      const bool followsType =
          (llvm::isAlnum(before.back()) || llvm::StringRef("_*&>").contains(before.back())) &&
          !llvm::is_contained({"return", "else"}, before);
      if (depth <= 0 && followsType && (words[i + 1] == "(" || words[i + 1] == "<"))
        text_.redeclared_.insert(words[i]);
    }
  }

  [[nodiscard]] bool isInside() const { return llvm::is_contained(open_, true); }

  [[nodiscard]] bool depends(llvm::StringRef name) const {
    return (name.starts_with("__CUDA_ARCH_") && name != "__CUDA_ARCH_LIST__") ||
           name == "__NVPTX__" ||
           // These come from a precompiled header, whose conditionals are not seen.
           llvm::is_contained({"NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"}, name) ||
           macros_.contains(name);
  }
  [[nodiscard]] bool depends(const clang::Token &name) const {
    return depends(name.getIdentifierInfo()->getName());
  }
  [[nodiscard]] bool depends(clang::SourceLocation directive, clang::SourceRange condition) const {
    if (lastUse_.isValid() && sources_.isWrittenInSameFile(directive, lastUse_) &&
        directive < lastUse_)
      return true;
    // A macro that only the host defines is not expanded.
    return llvm::any_of(text_.wordsIn({directive, sources_.getExpansionLoc(condition.getEnd())}),
                        [&](llvm::StringRef word) { return depends(word); });
  }

  DeviceText &text_;
  const clang::SourceManager &sources_;
  /// For each open conditional, whether it depends on the device.
  llvm::SmallVector<bool> open_;
  llvm::StringSet<> macros_;
  clang::SourceLocation lastUse_;
  clang::SourceLocation lastEnd_;
};

DeviceText::DeviceText(clang::Preprocessor &preprocessor) : preprocessor_(preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Listener>(*this));
}

std::vector<llvm::StringRef> DeviceText::wordsIn(clang::SourceRange range) const {
  const clang::SourceManager &sources = preprocessor_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
  const llvm::StringRef buffer = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor_.getLangOpts(),
                     buffer.begin(), buffer.begin() + offset, buffer.end());
  std::vector<llvm::StringRef> words;
  clang::Token token{};
  for (lexer.LexFromRawLexer(token);
       token.isNot(clang::tok::eof) && !(range.getEnd() < token.getLocation());
       lexer.LexFromRawLexer(token))
    words.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  return words;
}

void DeviceText::mark(clang::SourceLocation begin, clang::SourceLocation end) {
  const clang::SourceManager &sources = preprocessor_.getSourceManager();
  const auto [file, first] = sources.getDecomposedLoc(begin);
  regions_[file].emplace_back(first, sources.getFileOffset(end));
}

bool DeviceText::overlaps(clang::SourceRange range) const {
  if (range.isInvalid())
    return false;
  const clang::SourceManager &sources = preprocessor_.getSourceManager();
  const clang::CharSourceRange text = sources.getExpansionRange(range);
  const auto [file, first] = sources.getDecomposedLoc(text.getBegin());
  const unsigned last = sources.getFileOffset(text.getEnd());
  const auto regions = regions_.find(file);
  return regions != regions_.end() && llvm::any_of(regions->second, [&](const auto &region) {
           return region.first <= last && first <= region.second;
         });
}

llvm::StringSet<> DeviceText::skippedNames(const Templates &templates) const {
  const clang::SourceManager &sources = preprocessor_.getSourceManager();
  llvm::StringSet<> names = skipped_;
  auto waiting = llvm::to_vector(skipped_.keys());
  const auto add = [&](llvm::StringRef name) {
    if (names.insert(name).second)
      waiting.push_back(name);
  };
  while (!waiting.empty()) {
    const llvm::StringRef name = waiting.pop_back_val();
    for (const clang::SourceRange text : templates.lookup(name))
      if (!sources.isInSystemHeader(text.getBegin()))
        llvm::for_each(wordsIn(sources.getExpansionRange(text).getAsRange()), add);
    const auto known = preprocessor_.getIdentifierTable().find(name);
    if (known == preprocessor_.getIdentifierTable().end())
      continue;
    // A macro may have been undefined since.
    for (const clang::MacroDirective *directive =
             preprocessor_.getLocalMacroDirectiveHistory(known->second);
         directive != nullptr; directive = directive->getPrevious())
      if (const auto *definition = llvm::dyn_cast<clang::DefMacroDirective>(directive))
        for (const clang::Token &token : definition->getInfo()->tokens())
          if (token.is(clang::tok::identifier))
            add(token.getIdentifierInfo()->getName());
  }
  return names;
}

} // namespace lockstep::frontend::host
