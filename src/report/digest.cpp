#include "report/digest.h"

#include "support/kernel_name.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <set>

namespace lockstep::report {
namespace {

using verify::KernelResult;
using verify::Verdict;

/// An assumption gets a number if it is long and several entries have it.
constexpr std::size_t longAssumption = 48;
constexpr std::size_t manyEntries = 3;

constexpr auto headings = std::to_array<std::string_view>(
    {"verified", "proved under a precondition", "unknown", "with an error", "with a defect"});

/// An index into `headings`.
std::size_t gravityOf(const KernelResult &result) {
  switch (result.verdict) {
  case Verdict::Verified: return 0;
  case Verdict::Unknown: return result.reason == verify::Reason::NeedsPrecondition ? 1 : 2;
  case Verdict::Error: return 3;
  case Verdict::Defect: return 4;
  }
  std::unreachable();
}

std::string definitionOf(const KernelResult &result) {
  return std::format("{}:{}:{}", result.file, result.line, withoutTemplateArguments(result.name));
}

/// What must agree for one result to speak for another. Witnesses need not.
std::string likenessOf(const KernelResult &result) {
  std::string key =
      std::format("{}\n{}\n{}\n{}\n{}\n{}", definitionOf(result), gravityOf(result),
                  join(result.bounds, "\n"), result.precondition, result.error, result.accepted);
  const auto addLines = [&](const std::vector<verify::Site> &sites) {
    std::set<std::string> lines;
    for (const verify::Site &site : sites)
      if (!site.stack.empty())
        lines.insert(std::format("{}:{}", site.stack.front().file, site.stack.front().line));
    key += join(lines, ",");
  };
  for (const verify::Defect &defect : result.defects) {
    key += std::format("\n{}", std::to_underlying(defect.kind));
    addLines(defect.sites);
  }
  for (const verify::Doubt &doubt : result.doubts) {
    key += "\n" + doubt.cause;
    addLines(doubt.sites);
  }
  return key;
}

struct Entry {
  /// The first of them.
  KernelResult shown;
  std::size_t others = 0;
};

std::vector<Entry> entriesOf(const Run &run) {
  std::vector<Entry> entries;
  std::map<std::string, std::size_t> places;
  for (const KernelResult &result : run.kernels) {
    const auto [place, isNew] = places.try_emplace(likenessOf(result), entries.size());
    if (isNew)
      entries.push_back({result});
    else
      ++entries[place->second].others;
  }
  // Where nothing is promised, nothing is taken for granted.
  for (Entry &entry : entries)
    if (entry.shown.reason && entry.shown.reason != verify::Reason::NeedsPrecondition)
      entry.shown.assumptions.clear();
  std::ranges::stable_sort(entries, {}, [](const Entry &entry) { return gravityOf(entry.shown); });
  return entries;
}

/// Leaves each entry one line of assumptions, and gives the list that its numbers refer to.
std::string numberAssumptions(std::vector<Entry> &entries) {
  std::map<std::string, std::size_t> counts;
  for (const Entry &entry : entries)
    for (const std::string &assumption : entry.shown.assumptions)
      ++counts[assumption];
  std::map<std::string, std::size_t> numbers;
  std::string list;
  for (Entry &entry : entries) {
    std::vector<std::string> own;
    std::string references;
    for (const std::string &assumption : entry.shown.assumptions) {
      if (assumption.size() < longAssumption || counts[assumption] < manyEntries) {
        own.push_back(assumption);
        continue;
      }
      const auto [number, isNew] = numbers.try_emplace(assumption, numbers.size() + 1);
      references += std::format("[{}]", number->second);
      if (isNew)
        list +=
            std::format("{:>7} {}\n", std::format("[{}]", number->second), printable(assumption));
    }
    if (!references.empty())
      own.push_back(references);
    entry.shown.assumptions = {join(own, "; ")};
  }
  return list;
}

std::string tallyOf(const Run &run) {
  std::map<std::string, std::size_t> gravest;
  for (const KernelResult &result : run.kernels) {
    std::size_t &known = gravest[definitionOf(result)];
    known = std::max(known, gravityOf(result));
  }
  std::vector<std::string> parts;
  for (std::size_t gravity = 0; gravity < headings.size(); ++gravity)
    if (const auto count = std::ranges::count(gravest | std::views::values, gravity))
      parts.push_back(std::format("{} {}", count, headings[gravity]));
  return std::format("{}, each by its worst result: {}\n--full shows each of the {}, with all its "
                     "assumptions and notes\n",
                     countOf(gravest.size(), "definition"), join(parts, ", "),
                     countOf(run.kernels.size(), "result"));
}

} // namespace

std::string digestOf(const Run &run, TextReport &text) {
  std::vector<Entry> entries = entriesOf(run);
  std::string digest = numberAssumptions(entries);
  if (!digest.empty())
    digest.insert(0, text.heading("assumptions that several kernels share"));
  std::optional<std::size_t> section;
  for (auto &[shown, others] : entries) {
    const std::size_t gravity = gravityOf(shown);
    const bool opens = std::exchange(section, gravity) != gravity;
    if (!digest.empty() && (opens || gravity > 1))
      digest += '\n';
    if (opens)
      digest += text.heading(headings[gravity]);
    if (gravity <= 1) {
      shown.notes.clear();
      shown.withoutPrecondition.reset();
    }
    digest += text.kernel(shown, others);
  }
  return entries.empty() ? digest : digest + '\n' + tallyOf(run);
}

} // namespace lockstep::report
