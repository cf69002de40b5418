#pragma once

#include <cstdint>
#include <string_view>

namespace lockstep::watch {

enum class Rule : std::uint8_t {
  ConcurrentArguments,
  OverwrittenArgument,
  UnsetArgument,
  UnorderedCommands,
  UnflushedEvent,
  IncompleteUserEvent,
  RebuildWithKernels,
  BlockingInCallback,
  PendingTransfer,
  MappedBuffer,
  OverlappingSubBuffers,
  AccessFlags,
  UseAfterRelease,
  ExtraRelease,
  ReleasedArgument,
  IgnoredError,
  UnhandledError,
  // The rest are no defects.
  UncheckedQuery,
  Leak,
  FailedCall,
};

enum class Severity : std::uint8_t { Defect, Warning, Note };

struct RuleText {
  std::string_view name;
  Severity severity = Severity::Defect;
  /// The title of a section of the OpenCL API specification.
  std::string_view section;
  std::string_view help;
};

[[nodiscard]] const RuleText &textOf(Rule rule);

} // namespace lockstep::watch
