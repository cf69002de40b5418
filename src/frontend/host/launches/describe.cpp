#include "frontend/host/launches/describe.h"

#include "frontend/host/values/expr_text.h"
#include "support/text.h"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

constexpr std::size_t mostSitesInLabel = 3;
constexpr std::size_t mostValuesInLabel = 2;

/// "a.cu:3,9 b.cu:4"
std::string sitesText(const std::set<Place> &sites, std::size_t most) {
  std::string text;
  const std::string *file = nullptr;
  for (const Place &site : sites | std::views::take(most)) {
    text += file != nullptr && *file == site.file
                ? std::format(",{}", site.line)
                : std::format("{}{}:{}", file == nullptr ? "" : " ", site.file, site.line);
    file = &site.file;
  }
  return sites.size() > most ? std::format("{} and {} more", text, sites.size() - most) : text;
}

std::string listed(std::vector<std::string> names) {
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : join(names, ", ") + " and " + last;
}

std::optional<Wide> constantAt(const Launch &launch, std::size_t slot) {
  const auto found = launch.constants.find(slot);
  return found == launch.constants.end() ? std::nullopt : std::optional(found->second);
}

std::string constantText(const Signature &signature, std::size_t slot, Wide value) {
  const bool isPointer = slot >= firstPartSlot && signature.parts[slot - firstPartSlot].isPointer;
  return std::format("{} == {}", slotName(signature, slot),
                     isPointer ? "nullptr" : std::format("{}", value));
}

/// "block 32,8", with `*` for a size that is not constant. Empty if none is.
std::string sizesText(const Launch &launch, std::size_t first) {
  std::vector<std::string> sizes;
  for (std::size_t slot = first; slot < first + 3; ++slot)
    sizes.push_back(constantAt(launch, slot) ? std::format("{}", *constantAt(launch, slot)) : "*");
  if (std::ranges::count(sizes, "*") == 3)
    return {};
  while (sizes.size() > 1 && sizes.back() == "1")
    sizes.pop_back();
  return (first == 0 ? "block " : "grid ") + join(sizes, ",");
}

/// Whether it says only that a wide argument comes from an `int`.
bool restatesType(Expr condition) {
  constexpr Type intType{32, true};
  const Expr less = condition->kind == Kind::Not ? condition->at(0) : nullptr;
  return less != nullptr && less->kind == Kind::Less &&
         (less->at(0)->is(intType.highest()) || less->at(1)->is(intType.lowest()));
}

/// A few constants of a launch that set it apart from its rivals.
std::vector<std::string> marksOf(const Signature &signature, const Launch &launch,
                                 std::vector<const Launch *> rivals) {
  std::vector<std::string> marks;
  const auto tryMark = [&](const std::string &mark, const auto &differs) {
    if (mark.find_first_of("0123456789=") != std::string::npos &&
        marks.size() < mostValuesInLabel && std::erase_if(rivals, differs) != 0)
      marks.push_back(mark);
  };
  const auto trySizes = [&](std::size_t first) {
    tryMark(sizesText(launch, first), [&](const Launch *other) {
      return sizesText(*other, first) != sizesText(launch, first);
    });
  };
  trySizes(0);
  for (const auto &[slot, value] : launch.constants)
    if (slot >= firstPartSlot)
      tryMark(constantText(signature, slot, value),
              [&](const Launch *other) { return constantAt(*other, slot) != value; });
  trySizes(firstGridSlot);
  return marks;
}

} // namespace

std::vector<std::string> labelsOf(const Signature &signature, const std::vector<Launch> &launches) {
  std::vector<std::string> labels;
  for (const Launch &launch : launches) {
    if (launch.sites.empty()) {
      labels.emplace_back(launches.size() == 1 ? "" : "any launch");
      continue;
    }
    std::vector<const Launch *> rivals;
    for (const Launch &other : launches)
      if (&other != &launch && other.sites == launch.sites)
        rivals.push_back(&other);
    std::vector<std::string> parts = marksOf(signature, launch, std::move(rivals));
    parts.insert(parts.begin(), sitesText(launch.sites, mostSitesInLabel));
    std::string label = join(parts, ", ");
    for (int number = 2; std::ranges::contains(labels, label); ++number)
      label = std::format("{} #{}", join(parts, ", "), number);
    labels.push_back(std::move(label));
  }
  return labels;
}

std::string hostName(const Launch &launch, Expr value) {
  const std::string &name = launch.hostNames.at(value);
  const auto earlier = std::ranges::count(
      std::ranges::subrange(launch.hostNames.begin(), launch.hostNames.find(value)) |
          std::views::values,
      name);
  return std::format("host::{}{}", name, earlier == 0 ? "" : std::format("#{}", earlier + 1));
}

std::vector<std::string> assumptionsOf(const Signature &signature, const Launch &launch) {
  if (launch.sites.empty())
    return {};
  const auto text = [&](Expr expr) {
    return toText(expr, [&](Expr leaf) {
      return leaf->kind == Kind::Slot ? slotName(signature, leaf->number())
                                      : hostName(launch, leaf);
    });
  };
  const auto name = [&](std::size_t part) { return signature.parts[part].name; };
  std::vector<std::string> facts = {sizesText(launch, 0), sizesText(launch, firstGridSlot)};
  std::erase(facts, "");
  for (const auto &[slot, value] : launch.constants)
    if (slot >= firstPartSlot)
      facts.push_back(constantText(signature, slot, value));
  for (const Expr condition : launch.conditions)
    if (!restatesType(condition))
      facts.push_back(text(condition));
  for (const auto &[part, reciprocal] : launch.reciprocals)
    facts.push_back(std::format("{} and {} divide by {}", name(part), name(reciprocal.shift),
                                text(reciprocal.divisor)));
  if (launch.sharedBytes != nullptr)
    facts.push_back(text(launch.sharedBytes) + " bytes of dynamic shared memory");
  for (const auto &[part, length] : launch.lengths)
    facts.push_back(std::format("{} has {} bytes", name(part), text(length)));
  for (const auto &[part, pointer] : launch.pointers) {
    const std::string buffer = !pointer.symbol.empty() ? llvm::demangle(pointer.symbol)
                               : part == pointer.owner ? "its buffer"
                                                       : name(pointer.owner);
    facts.push_back(pointer.offset->is(0) ? std::format("{} == {}", name(part), buffer)
                                          : std::format("{} starts {} bytes into {}", name(part),
                                                        text(pointer.offset), buffer));
  }

  std::vector<std::string> assumptions = {
      std::format("the launch is that at {}{}", sitesText(launch.sites, launch.sites.size()),
                  facts.empty() ? "" : " (" + join(facts, "; ") + ")")};
  if (!launch.callers.empty())
    assumptions.push_back("no other file calls " +
                          listed({launch.callers.begin(), launch.callers.end()}));
  std::vector<std::string> fitting;
  for (const auto &[part, length] : launch.lengths)
    if (launch.narrowed.contains(firstPartSlot + part) || !launch.takenToFit(length).empty())
      fitting.push_back(name(part));
  if (!fitting.empty())
    assumptions.push_back(std::format("the host computes the bytes of {} without a wrap",
                                      listed(std::move(fitting))));
  std::vector<std::string> narrowed;
  for (const Expr slot : launch.mentions(Kind::Slot))
    if (launch.narrowed.contains(slot->number()))
      narrowed.push_back(slotName(signature, slot->number()));
  if (!narrowed.empty())
    assumptions.push_back(
        std::format("the host loses no bits in passing {}", listed(std::move(narrowed))));
  return assumptions;
}

} // namespace lockstep::frontend::host
