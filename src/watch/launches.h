#pragma once

#include "watch/sites.h"

#include <chrono>
#include <memory>

namespace lockstep::watch {

/// A source and all that decides its meaning.
struct Build {
  std::string source;
  std::string options;
  /// The working folder of the build.
  std::string folder;
  /// Of the device: its name, "OpenCL 3.0 ...", and its extensions and features.
  std::string device;
  std::string version;
  std::string extensions;
  /// The texts of headers that the host supplied, by name.
  std::map<std::string, std::string> headers;
  /// Empty if the source is known.
  std::string whyUnknown;
  /// Of all the above.
  std::string digest;
  /// When the first with this digest began, by the clock of files.
  mutable std::chrono::nanoseconds time{};
};

/// What the host passed. Only a kernel's source tells some kinds apart.
struct Argument {
  enum class Kind : std::uint8_t {
    Bytes,   ///< A value, or a null pointer.
    NoBytes, ///< Local memory, or a null pointer.
    Buffer,
    Image,
    Sampler,
    Opaque,
  };

  Kind kind = Kind::Opaque;
  std::uint64_t bytes = 0;
  launch::Bytes value;
  launch::Image image;
  launch::Sampler sampler;
  /// An earlier argument that is the same buffer.
  std::optional<std::size_t> sameAs;
  /// Another argument has some of its memory, in a way that `sameAs` cannot say.
  bool overlaps = false;
};

struct Launch {
  std::shared_ptr<const Build> build;
  std::string kernel;
  unsigned dimensions = 1;
  launch::Dim3 global = {1, 1, 1};
  std::optional<launch::Dim3> local;
  launch::Dim3 offset = {0, 0, 0};
  std::vector<Argument> arguments;
  /// With an argument's place after it, the file of its contents. Empty if there are none.
  std::string capture;
  CallId call;
  /// Among its kernel's launches, from 1.
  std::uint64_t number = 0;
  /// How many were just like it but for the contents of memory. It is 1 if those were captured.
  std::uint64_t count = 1;
};

/// Launches that differ only in their values and the lengths of their buffers.
struct Shape {
  /// The first, but with the least length of each buffer.
  Launch least;
  /// By argument.
  std::vector<bool> varies;
  std::vector<std::shared_ptr<Launch>> distinct;
  /// Those for which `distinct` had no room.
  std::uint64_t others = 0;
};

/// All the launches of one kernel of one build.
struct KernelLog {
  std::shared_ptr<const Build> build;
  std::string name;
  CallId firstCall;
  std::uint64_t count = 0;
  std::vector<Shape> shapes;
  /// Those for whose shapes there was no room.
  std::uint64_t others = 0;

  std::unordered_map<Word, std::size_t> shapesByHash;
  std::unordered_map<Word, std::shared_ptr<Launch>> launchesByHash;
};

/// It has room for a fixed number of distinct launches, and counts the rest.
class LaunchLog {
public:
  struct Hashes {
    Word shape = 0;
    Word whole = 0;
  };

  /// Null if there is no room for another kernel.
  [[nodiscard]] KernelLog *logOf(const std::shared_ptr<const Build> &build,
                                 const std::string &kernel);
  /// Counts a launch that is like an earlier one and gives that, or else gives null.
  [[nodiscard]] static std::shared_ptr<Launch> repeat(KernelLog &log, Word hash);
  void add(KernelLog &log, Hashes hashes, const std::shared_ptr<Launch> &launch);

  /// In the order of their first launches.
  std::vector<std::unique_ptr<KernelLog>> kernels;
  bool isFull = false;

private:
  std::map<std::pair<std::string, std::string>, KernelLog *> byName_;
  std::map<std::string, std::shared_ptr<const Build>> builds_;
  std::size_t sourceBytes_ = 0;
  std::size_t kept_ = 0;
};

} // namespace lockstep::watch
