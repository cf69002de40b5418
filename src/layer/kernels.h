#pragma once

#include "layer/words.h"
#include "trace/record.h"

#include <filesystem>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

namespace lockstep::layer {

struct Thread;

/// What the layer itself must know of kernels and their arguments, to capture the memory that a
/// launch starts with, and to bring out a race between the threads that set them.
class Kernels {
public:
  /// Nothing is captured if the folder is empty.
  explicit Kernels(std::filesystem::path captureFolder) : folder_(std::move(captureFolder)) {}

  void addKernel(const Thread &thread, Word kernel, Word program, std::string_view name,
                 Word original);
  void addMemory(Word memory, const trace::MemoryFacts &facts);
  /// Follows a call that has succeeded or, for a release, is about to be made.
  void follow(Function function, Words arguments, Word result);

  /// Dwells for a moment in the first calls that change a kernel which another thread changed last.
  /// A thread that no lock keeps out then tends to come in.
  void jostle(const Thread &thread, Word kernel);
  /// Saves the memory of the first launches of each kind. Gives the start of the files' names.
  [[nodiscard]] std::string capture(Function function, Words arguments);

private:
  struct Argument {
    Word hash = 0;
    /// What may be a memory object.
    Word handle = 0;
  };
  struct Kernel {
    Word references = 1;
    Word program = 0;
    Word name = 0;
    std::uint32_t lastThread = 0;
    unsigned pauses = 0;
    std::vector<Argument> arguments;
  };
  struct Memory {
    Word references = 1;
    trace::MemoryFacts facts;
  };
  struct Captured {
    /// The hashes of sizes and values.
    std::set<Word> kinds;
    /// All but the first launch of each of those.
    unsigned repeats = 0;
    Word repeatedBytes = 0;
  };
  struct Wanted {
    std::size_t place = 0;
    Word handle = 0;
    trace::MemoryFacts facts;
  };

  void setArgument(Words arguments);
  [[nodiscard]] std::vector<Wanted> chooseCapture(Word handle, Word sizes);

  const std::filesystem::path folder_;
  std::mutex mutex_;
  std::unordered_map<Word, Kernel> kernels_;
  std::unordered_map<Word, Memory> memories_;
  /// By program and name.
  std::unordered_map<Word, std::unordered_map<Word, Captured>> captured_;
  Word capturedBytes_ = 0;
  unsigned captures_ = 0;
  unsigned pauses_ = 0;
  /// While commands may be waiting for the host, a capture could wait for ever.
  std::set<Word> openUserEvents_;
  bool sharesMemory_ = false;
};

} // namespace lockstep::layer
