#pragma once

#include "launch/syntax.h"
#include "launch/test_file.h"

#include <optional>
#include <string_view>
#include <vector>

namespace lockstep::launch {

/// Gathers the keys of a [test], or the defaults for them in [config].
class TestReader {
public:
  [[nodiscard]] static std::vector<std::string_view> keys();

  /// What was read so far becomes the defaults of a test that starts at `line`.
  void inherit(std::uint32_t line);
  /// `file` is as for `readOperand`. Throws InputError.
  void read(const Entry &entry, Words &words, TestFile &file);
  /// Throws InputError if the keys do not fit together.
  [[nodiscard]] Test finish(Api api) const;

private:
  struct Key;
  struct Input;
  [[nodiscard]] static const std::vector<Key> &table();
  void add(Operands &operands, bool isOutput, const Input &input);
  void finishSizes(Test &test) const;

  Test test_;
  std::optional<unsigned> dimensions_;
  /// In groups if `countsGroups_`, and else in threads.
  std::vector<std::uint64_t> extent_ = {1};
  bool countsGroups_ = false;
  /// Empty where the driver is to choose.
  std::vector<std::uint64_t> local_ = {1};
  std::vector<std::uint64_t> offset_;
  std::optional<bool> isStrict_;
  bool inheritsPrinted_ = false;
};

} // namespace lockstep::launch
