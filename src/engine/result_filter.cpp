#include "engine/result_filter.h"

#include "support/files.h"
#include "support/text.h"

#include <array>

namespace lockstep::engine {
namespace {

bool isUnused(const frontend::Program::Entry &entry) {
  return entry.uninstantiated && entry.hiddenUse.empty();
}

} // namespace

void ResultFilter::see(const protocol::FileCompiled &file) {
  instantiated_.insert_range(file.instantiated);
}

bool ResultFilter::isInDoubt(const protocol::Subject &subject) const {
  return isUnused(subject.entry) && !instantiated_.contains(subject.definition);
}

std::optional<verify::KernelResult> ResultFilter::resultOf(const protocol::SourceFile &source,
                                                           const protocol::Subject &subject,
                                                           const std::string &fingerprint,
                                                           const protocol::KernelChecked &checked) {
  const frontend::Program::Entry &entry = subject.entry;
  if (isUnused(entry) && instantiated_.contains(subject.definition))
    return std::nullopt;
  verify::KernelResult result = checked.result;
  result.file = entry.file.empty() ? source.path : entry.file;
  result.name = entry.name;
  result.line = entry.line;
  result.launch = source.invocation.label.empty() ? subject.launch : source.invocation.label;
  result.macros = source.build.macros;
  result.entries = source.invocation.entries;
  // Of a kernel that was never lowered, nothing but its name says that it is the same.
  const std::string identity = join(
      std::to_array<std::string>({subject.definition.empty() ? source.path : subject.definition,
                                  result.name, result.launch, fingerprint, entry.hiddenUse,
                                  fingerprint.empty() ? result.macros + result.error : ""}),
      "\n");
  if (!given_.insert(digestOf(identity)).second)
    return std::nullopt;
  if (result.verdict != verify::Verdict::Error && !entry.uninstantiated) {
    result.assumptions.append_range(subject.assumptions);
    result.assumptions.append_range(source.build.assumptions);
    result.assumptions.append_range(entry.assumptions);
  }
  result.notes.append_range(source.invocation.notes);
  if (checked.isStored && checked.cutShortAt)
    result.notes.emplace_back("a limit cut this check short within the last hour, so it was not "
                              "tried again; --no-cache does that");
  return result;
}

} // namespace lockstep::engine
