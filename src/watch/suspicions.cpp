#include "watch/suspicions.h"

#include "trace/hash.h"

#include <algorithm>
#include <format>

namespace lockstep::watch {
namespace {

using launch::Survey;
using launch::Use;
using Test = Suspicion::Test;

constexpr std::size_t mostSamples = 4;
constexpr std::size_t mostSuspicions = 1U << 14U;

Use useOf(const Party &party, const Surveyor &survey, Survey depth) {
  if (!party.launch) {
    Use use = {.mayRead = !party.writes, .mayWrite = party.writes};
    (party.writes ? use.writes : use.reads) = party.area.ranges();
    return use;
  }
  std::vector<Use> uses = survey(*party.launch, depth);
  Use use = party.argument < uses.size() ? std::move(uses[party.argument]) : Use();
  for (std::vector<Range> *ranges : {&use.reads, &use.writes})
    for (Range &range : *ranges)
      range = {party.area.begin + range.begin, party.area.begin + range.end};
  return use;
}

/// What the two do to one byte.
struct Clash {
  std::uint64_t byte = 0;
  bool firstWrites = false;
  bool secondWrites = false;
};

std::optional<Clash> clashOf(const Suspicion &suspicion, const Surveyor &survey) {
  Use first = useOf(suspicion.first, survey, Survey::Code);
  Use second = useOf(suspicion.second, survey, Survey::Code);
  const bool isFirstUsed = first.mayRead || first.mayWrite;
  if (suspicion.test == Test::Produces)
    return second.mayWrite && !second.mayRead ? std::optional(Clash()) : std::nullopt;
  if (suspicion.test == Test::Uses)
    return isFirstUsed ? std::optional(Clash()) : std::nullopt;
  const bool isPossible = suspicion.test == Test::Reads
                              ? first.mayRead
                              : (first.mayWrite && (second.mayRead || second.mayWrite)) ||
                                    (second.mayWrite && isFirstUsed);
  if (!isPossible)
    return std::nullopt;

  first = useOf(suspicion.first, survey, Survey::Accesses);
  second = useOf(suspicion.second, survey, Survey::Accesses);
  if (suspicion.test == Test::Reads)
    return firstShared(first.reads, suspicion.second.area.ranges())
        .transform([](std::uint64_t byte) { return Clash{byte}; });
  for (const auto &[firstWrites, secondWrites] :
       {std::pair(true, true), {true, false}, {false, true}})
    if (const auto byte = firstShared(firstWrites ? first.writes : first.reads,
                                      secondWrites ? second.writes : second.reads))
      return Clash{*byte, firstWrites, secondWrites};
  return std::nullopt;
}

std::string deedOf(const Party &party, bool writes, const ArgumentNamer &name) {
  const std::string_view verb = writes ? "writes" : "reads";
  if (!party.launch)
    return std::format("{} {} it", signatureOf(party.role.call.function).name, verb);
  return std::format("kernel {} {} it through {}", party.launch->kernel, verb,
                     name(*party.launch, party.argument));
}

std::string messageOf(const Suspicion &suspicion, const Clash &clash, const ArgumentNamer &name) {
  const auto &[rule, test, first, second] = suspicion;
  const char *const other = signatureOf(second.role.call.function).name;
  const std::string deed = deedOf(first, clash.firstWrites, name);
  if (rule == Rule::AccessFlags)
    return std::format("a buffer is {}, but {}",
                       test == Test::Reads ? "CL_MEM_WRITE_ONLY" : "CL_MEM_READ_ONLY", deed);
  if (rule == Rule::MappedBuffer)
    return std::format("byte {} of a buffer is mapped for {}, but {}", clash.byte,
                       second.writes ? "writing" : "reading", deed);
  if (test == Test::Uses)
    return std::format("{} failed, and kernel {} gets its null result as {}", other,
                       first.launch->kernel, name(*first.launch, first.argument));
  if (rule == Rule::IgnoredError)
    return std::format("{} failed to fill a buffer, and then {}", other, deed);
  return std::format("nothing orders two uses of byte {} of a buffer{}: {}, and {}", clash.byte,
                     rule == Rule::OverlappingSubBuffers ? ", by way of objects that overlap" : "",
                     deed, deedOf(second, clash.secondWrites, name));
}

} // namespace

void confirm(const Suspicion &suspicion, const Surveyor &survey, const ArgumentNamer &name,
             Findings &findings) {
  if (const std::optional<Clash> clash = clashOf(suspicion, survey))
    findings.add(suspicion.rule, {suspicion.first.role, suspicion.second.role},
                 [&] { return messageOf(suspicion, *clash, name); });
}

void Suspicions::add(const Suspicion &suspicion, Findings &findings) {
  const auto &[rule, test, first, second] = suspicion;
  if (!first.launch && !second.launch)
    return confirm(suspicion, {}, {}, findings);
  Word key = trace::mixed(std::to_underlying(rule), std::to_underlying(test));
  for (const Party *party : {&first, &second}) {
    key = trace::mixed(trace::mixed(key, party->role.call.site), party->argument);
    if (party->launch)
      key = trace::mixed(key, std::hash<std::string>()(party->launch->kernel) ^
                                  reinterpret_cast<Word>(party->launch->build.get()));
  }
  if (all_.size() == mostSuspicions)
    return;
  std::vector<std::size_t> &samples = samples_[key];
  const auto isSame = [&](std::size_t index) {
    const Suspicion &other = all_[index];
    return other.first.launch == first.launch && other.second.launch == second.launch &&
           other.first.area == first.area && other.second.area == second.area;
  };
  if (samples.size() == mostSamples || std::ranges::any_of(samples, isSame))
    return;
  samples.push_back(all_.size());
  all_.push_back(suspicion);
}

} // namespace lockstep::watch
