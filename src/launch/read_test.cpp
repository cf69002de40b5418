#include "launch/read_test.h"

#include "launch/read_operand.h"
#include "support/check_names.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <limits>

namespace lockstep::launch {

std::set<DefectKind> parseRunChecks(std::string_view text) {
  std::set<DefectKind> kinds;
  for (const std::string_view part : split(text, ',')) {
    const std::string_view name = trim(part);
    const auto *const found = std::ranges::find(defectNames, name);
    if (found != defectNames.end())
      kinds.insert(static_cast<DefectKind>(found - defectNames.begin()));
    else if (name == "all")
      kinds = Checks::ofRuns().kinds;
    else if (name != "none")
      throw InputError(
          std::format("no check is named '{}'; {}", name, suggestion(name, defectNames)));
  }
  return kinds;
}

struct TestReader::Input {
  const Entry &entry;
  Words &words;
  TestFile &file;

  [[nodiscard]] std::string text() const { return unquoted(trim(entry.value)); }
  [[nodiscard]] bool flag() const { return parseFlag(entry.value); }
  [[nodiscard]] std::uint64_t number(std::uint64_t least, std::uint64_t most) const {
    const std::uint64_t value = parseScalar(trim(entry.value), Scalar::ULong);
    if (value < least || value > most)
      throw InputError(std::format("{} is not from {} to {}", value, least, most));
    return value;
  }
  [[nodiscard]] std::vector<std::uint64_t> sizes() const {
    std::vector<std::uint64_t> values;
    do {
      const std::string_view word = words.take("a size");
      if (word.contains(','))
        throw InputError(std::format("'{}' is no size; put blanks between dimensions, and no "
                                     "comma within a number",
                                     word));
      values.push_back(parseScalar(word, Scalar::ULong));
    } while (!words.peek().empty());
    if (values.size() > 3)
      throw InputError("a launch has at most three dimensions");
    return values;
  }
  [[nodiscard]] std::vector<std::uint64_t> sizesOrNull() const {
    return equalInAnyCase(trim(entry.value), "null") ? std::vector<std::uint64_t>() : sizes();
  }
  [[nodiscard]] std::vector<Dim3> groups() const {
    std::vector<Dim3> ids;
    for (std::size_t axis = 0; !words.peek().empty(); axis = words.sawComma() ? 0 : axis + 1) {
      if (axis == 3)
        throw InputError("put a comma between groups, each of which has up to three coordinates");
      if (axis == 0)
        ids.emplace_back();
      ids.back().at(axis) = parseScalar(words.take(""), Scalar::ULong);
    }
    return ids;
  }
};

struct TestReader::Key {
  std::string_view name;
  void (*read)(TestReader &, const Input &);
};

const std::vector<TestReader::Key> &TestReader::table() {
  constexpr std::uint64_t mostLanes = 1U << 16U;
  constexpr std::uint64_t mostCount = std::numeric_limits<std::int64_t>::max();
  using In = const Input &;
  using To = TestReader &;
  constexpr auto threads = [](To to, In in) {
    to.extent_ = in.sizes();
    to.countsGroups_ = in.entry.key == "grid_size";
  };
  constexpr auto local = [](To to, In in) { to.local_ = in.sizesOrNull(); };
  static const std::vector<Key> all = {
      {"name", [](To to, In in) { to.test_.name = in.text(); }},
      {"kernel_name",
       [](To to, In in) { to.test_.kernel = equalInAnyCase(in.text(), "null") ? "" : in.text(); }},
      {"build_options", [](To to, In in) { to.test_.options = splitOptions(in.entry.value); }},
      {"dimensions", [](To to, In in) { to.dimensions_ = in.number(1, 3); }},
      {"global_size", threads},
      {"grid_size", threads},
      {"local_size", local},
      {"block_size", local},
      {"global_offset", [](To to, In in) { to.offset_ = in.sizesOrNull(); }},
      {"shared_bytes", [](To to, In in) { to.test_.sharedBytes = in.number(0, mostCount); }},
      {"arg_in", [](To to, In in) { to.add(to.test_.arguments, false, in); }},
      {"arg_out", [](To to, In in) { to.add(to.test_.arguments, true, in); }},
      {"variable_in", [](To to, In in) { to.add(to.test_.variables, false, in); }},
      {"variable_out", [](To to, In in) { to.add(to.test_.variables, true, in); }},
      {"expect_printf",
       [](To to, In in) {
         if (std::exchange(to.inheritsPrinted_, false) || !to.test_.printed)
           to.test_.printed.emplace();
         if (trim(in.entry.value) != "NULL")
           to.test_.printed->append_range(linesOf(in.text().empty() ? "\n" : in.text()));
       }},
      {"expect_test_fail", [](To to, In in) { to.test_.expectsMismatch = in.flag(); }},
      {"strict_nan_inf", [](To to, In in) { to.isStrict_ = in.flag(); }},
      {"sim_checks",
       [](To to, In in) { to.test_.simulator.checks = parseRunChecks(in.entry.value); }},
      {"sim_groups", [](To to, In in) { to.test_.simulator.groups = in.groups(); }},
      {"sim_interleave", [](To to, In in) { to.test_.simulator.interleaves = in.flag(); }},
      {"sim_order", [](To to, In in) { to.test_.simulator.orderSeed = in.number(0, mostCount); }},
      {"sim_benign_tolerance",
       [](To to, In in) { to.test_.simulator.toleratesBenignRaces = in.flag(); }},
      {"sim_races_between_groups",
       [](To to, In in) { to.test_.simulator.racesBetweenGroups = in.flag(); }},
      {"sim_warp_sync",
       [](To to, In in) {
         to.test_.simulator.lockStepWidth = static_cast<std::uint32_t>(in.number(0, mostLanes));
       }},
      {"sim_steps_after_defect",
       [](To to, In in) { to.test_.simulator.stepsAfterDefect = in.number(1, mostCount); }},
      {"sim_sub_group_size",
       [](To to, In in) { to.test_.simulator.subGroupSize = in.number(1, mostLanes); }},
  };
  return all;
}

std::vector<std::string_view> TestReader::keys() {
  std::vector<std::string_view> names(table().size());
  std::ranges::transform(table(), names.begin(), &Key::name);
  return names;
}

void TestReader::inherit(std::uint32_t line) {
  test_.line = line;
  inheritsPrinted_ = true;
}

void TestReader::read(const Entry &entry, Words &words, TestFile &file) {
  std::ranges::find(table(), entry.key, &Key::name)->read(*this, {entry, words, file});
}

void TestReader::add(Operands &operands, bool isOutput, const Input &input) {
  const bool isVariable = &operands == &test_.variables;
  Operand operand = readOperand(input.words, {isVariable, isOutput}, input.file);
  std::vector<Operand> &list = isOutput ? operands.outputs : operands.inputs;
  if (constexpr std::size_t mostOperands = 4096; list.size() > mostOperands)
    throw InputError(std::format("a test has at most {} lines of this kind", mostOperands));
  const auto earlier = std::ranges::find(list, operand.name, &Operand::name);
  if (earlier == list.end())
    list.push_back(std::move(operand));
  else if (earlier->line < test_.line)
    *earlier = std::move(operand);
  else
    throw InputError(std::format("{} is already given on line {}", operand.name, earlier->line));
}

void TestReader::finishSizes(Test &test) const {
  // Three numbers are the traditional way to write any size, with 0 or 1 for what is unused.
  const auto rankOf = [](const std::vector<std::uint64_t> &sizes) {
    auto rank = static_cast<unsigned>(sizes.size());
    while (rank > 1 && sizes[rank - 1] <= (sizes.size() == 3 ? 1U : 0U))
      --rank;
    return rank;
  };
  test.dimensions = dimensions_.value_or(std::max(rankOf(extent_), rankOf(local_)));
  for (const auto *sizes : {&extent_, &local_, &offset_})
    if (sizes->size() == 2 && test.dimensions == 1 && sizes->back() > (sizes == &offset_ ? 0U : 1U))
      throw InputError("a size has 2 numbers, but the launch has 1 dimension");
  const auto padded = [&](const std::vector<std::uint64_t> &sizes, std::uint64_t unused) {
    Dim3 all = {unused, unused, unused};
    std::copy_n(sizes.begin(), std::min<std::size_t>(sizes.size(), test.dimensions), all.begin());
    return all;
  };
  test.global = padded(extent_, 1);
  test.offset = padded(offset_, 0);
  const Dim3 local = padded(local_, 1);
  test.local = local_.empty() ? std::nullopt : std::optional(local);
  if (std::ranges::contains(test.global, 0) || std::ranges::contains(local, 0))
    throw InputError(
        std::format("a size is 0 in a launch of {}", countOf(test.dimensions, "dimension")));
  if (countsGroups_ && !test.local)
    throw InputError("grid_size needs a block_size");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (countsGroups_ &&
        test.global[axis] > std::numeric_limits<std::uint64_t>::max() / local[axis])
      throw InputError("the launch has 2^64 threads or more in one dimension");
    test.global[axis] *= countsGroups_ ? local[axis] : 1;
    for (const Dim3 &group : test.simulator.groups)
      if (group[axis] > (test.global[axis] - 1) / local[axis])
        throw InputError("sim_groups names a group outside the grid");
  }
}

Test TestReader::finish(Api api) const {
  Test test = test_;
  if (test.kernel.empty())
    throw InputError("this test has no kernel; add 'kernel_name: NAME' to it or to [config]");
  finishSizes(test);
  test.isStrict = isStrict_.value_or(isStrictByDefault(test, api));
  const auto refuse = [](bool isGiven, std::string_view why) {
    if (isGiven)
      throw InputError(std::string(why));
  };
  if (api == Api::Cuda) {
    refuse(!test.local, "CUDA needs a block_size");
    refuse(test.offset != Dim3{}, "CUDA has no global_offset");
    refuse(!std::ranges::equal(test.global, test.local.value_or(test.global),
                               [](std::uint64_t all, std::uint64_t one) { return all % one == 0; }),
           "global_size is no multiple of block_size; give grid_size in its place");
  } else {
    refuse(test.sharedBytes != 0,
           "shared_bytes is for CUDA; give local memory as 'arg_in: NAME local float[64]'");
  }
  const auto isExpected = [](const Operand &output) {
    return output.contents.kind != Contents::Kind::None;
  };
  refuse(test.expectsMismatch && !test.printed &&
             std::ranges::none_of(test.arguments.outputs, isExpected) &&
             std::ranges::none_of(test.variables.outputs, isExpected),
         "expect_test_fail needs an output with expected values");
  return test;
}

} // namespace lockstep::launch
