#include "frontend/source/flatten_includes.h"

#include "launch/outline.h"
#include "support/text.h"

#include <clang/Lex/Preprocessor.h>

#include <map>
#include <utility>

namespace lockstep::frontend {
using namespace clang;
namespace {

class Flattener : public PPCallbacks {
public:
  Flattener(const SourceManager &sources, std::string &flattened)
      : sources_(sources), flattened_(flattened) {}

  void InclusionDirective(SourceLocation hash, const Token & /*keyword*/, StringRef /*name*/,
                          bool /*isAngled*/, CharSourceRange name, OptionalFileEntryRef /*file*/,
                          StringRef /*folder*/, StringRef /*relative*/, const Module * /*module*/,
                          bool /*isImport*/, SrcMgr::CharacteristicKind kind) override {
    pending_ = nullptr;
    if (SrcMgr::isSystem(kind))
      return;
    const CharSourceRange written = sources_.getExpansionRange(name);
    const StringRef text = sources_.getBufferData(sources_.getFileID(hash));
    const unsigned last = sources_.getFileOffset(written.getEnd());
    const std::size_t end = written.isTokenRange() ? text.find_first_of("\r\n", last) : last;
    pending_ = &cuts_[sources_.getFileID(hash)].emplace_back(launch::Span{
        sources_.getFileOffset(hash), static_cast<std::uint32_t>(std::min(end, text.size()))});
  }

  /// A header that its guard keeps out is not entered.
  void LexedFileChanged(FileID file, LexedFileChangeReason reason,
                        SrcMgr::CharacteristicKind /*kind*/, FileID /*previous*/,
                        SourceLocation /*place*/) override {
    if (Cut *cut = std::exchange(pending_, nullptr);
        cut && reason == LexedFileChangeReason::EnterFile)
      cut->header = file;
  }

  void PragmaDirective(SourceLocation hash, PragmaIntroducerKind introducer) override {
    pending_ = nullptr;
    if (introducer != PIK_HashPragma || sources_.isWrittenInMainFile(hash))
      return;
    const auto [file, offset] = sources_.getDecomposedLoc(hash);
    const StringRef line = sources_.getBufferData(file).substr(offset);
    if (StringRef rest = line.substr(line.find("pragma") + 6).ltrim(" \t");
        rest.consume_front("once"))
      cuts_[file].push_back(
          {{offset, static_cast<std::uint32_t>(offset + line.size() - rest.size())}});
  }

  void EndOfMainFile() override {
    if (cuts_.contains(sources_.getMainFileID()))
      flattened_ = textOf(sources_.getMainFileID());
  }

private:
  struct Cut {
    launch::Span span;
    FileID header;
  };

  std::string textOf(FileID file) {
    std::vector<launch::Edit> edits;
    for (const auto &[span, header] : cuts_[file])
      edits.push_back({span, header.isValid() ? textOf(header) + '\n' : ""});
    return std::string(withoutByteOrderMark(launch::edited(sources_.getBufferData(file), edits)));
  }

  const SourceManager &sources_;
  std::string &flattened_;
  std::map<FileID, std::vector<Cut>> cuts_;
  Cut *pending_ = nullptr;
};

} // namespace

void flattenIncludes(Preprocessor &preprocessor, std::string &flattened) {
  preprocessor.addPPCallbacks(
      std::make_unique<Flattener>(preprocessor.getSourceManager(), flattened));
}

} // namespace lockstep::frontend
