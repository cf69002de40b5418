#include "frontend/source_lines.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

namespace lockstep::frontend {

SourceLineFinder makeSourceLineFinder() {
  return [symbolizer = std::make_shared<llvm::symbolize::LLVMSymbolizer>()](
             const std::string &module, std::uint64_t address) {
    const auto known = [](const std::string &text) {
      return text == llvm::DILineInfo::BadString ? "" : text;
    };
    std::vector<ir::Location> places;
    const std::optional<llvm::DIInliningInfo> inlined =
        llvm::expectedToOptional(symbolizer->symbolizeInlinedCode(module, {.Address = address}));
    for (std::uint32_t depth = 0; inlined && depth < inlined->getNumberOfFrames(); ++depth) {
      const llvm::DILineInfo &frame = inlined->getFrame(depth);
      places.push_back({.file = frame.Line == 0 ? "" : known(frame.FileName),
                        .line = frame.Line,
                        .column = frame.Column,
                        .function = known(frame.FunctionName)});
    }
    return places;
  };
}

} // namespace lockstep::frontend
