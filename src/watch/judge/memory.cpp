#include "watch/judge/memory.h"

#include <algorithm>
#include <ranges>

namespace lockstep::watch {
namespace {

using Test = Suspicion::Test;

constexpr std::size_t mostAccesses = 32;
constexpr std::size_t mostMappings = 256;
constexpr std::size_t mostGated = 256;

bool mayWrite(const Party &party) { return party.writes || party.launch; }

bool mayConflict(const Party &one, const Party &other) {
  return (mayWrite(one) || mayWrite(other)) && one.area.mayOverlap(other.area);
}

/// Whatever conflicts with the earlier one also does with the later.
bool supersedes(const Access &later, const Access &earlier) {
  return earlier.party.launch == later.party.launch &&
         earlier.party.argument == later.party.argument && earlier.party.area == later.party.area &&
         (later.party.writes || !earlier.party.writes) && earlier.command->precedes(*later.command);
}

bool maps(Function function) {
  return function == Function::EnqueueMapBuffer || function == Function::EnqueueMapImage;
}

Party withRole(Party party, std::string_view text) {
  party.role.text = text;
  return party;
}

} // namespace

bool Memory::mayAlias(const Memory &other) const {
  if (storage == other.storage)
    return whole().mayOverlap(other.whole());
  return origin == other.origin || (facts.host < other.facts.host + other.facts.hostBytes &&
                                    other.facts.host < facts.host + facts.hostBytes);
}

void MemoryRules::suspect(const Suspicion &suspicion) {
  evidence_.suspicions.add(suspicion, evidence_.findings);
}

void MemoryRules::create(const Call &call, const Outcome &outcome) {
  auto memory = std::make_shared<Memory>();
  memory->facts =
      outcome.exit.value<trace::MemoryFacts>(Note::Facts).value_or(trace::MemoryFacts());
  const std::shared_ptr<Memory> parent = objects_.find<Memory>(memory->facts.parent);
  memory->storage =
      parent && memory->facts.image.type == 0 ? parent->storage : std::make_shared<Storage>();
  memory->origin = parent ? parent->origin : memory->storage;
  objects_.add(outcome.result(), Type::Memory, std::move(memory), call.id);
}

void MemoryRules::checkOrder(const Access &later, const Access &earlier) {
  if (earlier.command->precedes(*later.command) || later.command->isDone() ||
      !mayConflict(later.party, earlier.party))
    return;
  if (later.command->clock.isGated() || earlier.command->clock.isGated()) {
    if (gated_.size() < mostGated)
      gated_.emplace_back(later, earlier);
    return;
  }
  const bool isSameQueue = later.command->queue == earlier.command->queue;
  suspect({later.object == earlier.object ? Rule::UnorderedCommands : Rule::OverlappingSubBuffers,
           Test::Conflict, withRole(later.party, "does not wait for the other"),
           withRole(earlier.party, isSameQueue ? "came before, in the same out-of-order queue"
                                               : "came before, in another queue")});
}

void MemoryRules::reviewGated() {
  for (const auto &[later, earlier] : std::exchange(gated_, {}))
    checkOrder(later, earlier);
}

void MemoryRules::add(Storage &storage, Access access) {
  std::erase_if(storage.accesses, [&](const Access &earlier) {
    return earlier.command->isDone() || supersedes(access, earlier);
  });
  for (const Access &earlier : storage.accesses)
    checkOrder(access, earlier);
  if (storage.accesses.size() == mostAccesses)
    storage.accesses.erase(storage.accesses.begin());
  storage.accesses.push_back(std::move(access));
}

void MemoryRules::checkSpoiler(const Call &call, Storage &storage, const Party &party) {
  if (!storage.spoiler)
    return;
  const Party spoiler = withRole(*storage.spoiler, "failed");
  const Party user = withRole(party, "goes on as if it had not");
  // A program that falls back on the host maps its output for writing.
  const bool takesResult =
      party.launch ? !spoiler.launch
                   : !party.writes && (!spoiler.launch || trace::deliversToHost(call.function()));
  if (takesResult)
    suspect({Rule::IgnoredError, spoiler.launch ? Test::Produces : Test::Reads, user, spoiler});
  if (mayWrite(party))
    storage.spoiler.reset();
}

void MemoryRules::unmap(const Call &call, const CommandPointer &command) {
  const std::shared_ptr<Memory> memory = objects_.find<Memory>(call[1]);
  if (!memory)
    return;
  std::vector<Storage::Mapping> &mappings = memory->storage->mappings;
  // Of several mappings at one address, the one that allows least is taken to end first.
  const auto fit = [&](const Storage::Mapping &mapping) {
    return std::pair(mapping.pointer == call[2] && mapping.access.object == memory.get(),
                     mapping.access.party.writes);
  };
  const auto ended = std::ranges::max_element(mappings, {}, fit);
  if (ended == mappings.end() || !fit(*ended).first)
    return;
  Access access = std::move(ended->access);
  mappings.erase(ended);
  access.party.role.call = call.id;
  access.command = command;
  if (command)
    add(*memory->storage, std::move(access));
}

void MemoryRules::use(const Call &call, const Outcome &outcome, const std::vector<Usage> &usages,
                      const CommandPointer &command) {
  if (call.function() == Function::EnqueueUnmapMemObject)
    unmap(call, command);
  for (const auto &[memory, party] : usages) {
    Storage &storage = *memory->storage;
    checkSpoiler(call, storage, party);
    if (!command)
      continue;
    // A user event can hold a command back until the memory is unmapped.
    for (const Storage::Mapping &mapping : storage.mappings)
      if (mayConflict(party, mapping.access.party) && !command->clock.isGated() &&
          !mapping.access.command->clock.isGated())
        suspect({Rule::MappedBuffer, Test::Conflict, withRole(party, "uses it"),
                 withRole(mapping.access.party, "mapped it")});
    const Access access = {party, command, memory.get()};
    if (maps(call.function()) && storage.mappings.size() < mostMappings)
      storage.mappings.push_back({access, outcome.result()});
    add(storage, access);
  }
}

void MemoryRules::fail(const std::vector<Usage> &usages) {
  for (const auto &[memory, party] : usages)
    if (mayWrite(party) && !maps(party.role.call.function))
      memory->storage->spoiler = party;
}

void MemoryRules::checkArguments(const std::vector<Usage> &usages) {
  for (const auto &[place, usage] : std::views::enumerate(usages)) {
    const auto &[memory, party] = usage;
    const Party creation = {{memory->creation, "made it so"}, memory->whole()};
    if ((memory->facts.flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) != 0)
      suspect({Rule::AccessFlags,
               (memory->facts.flags & CL_MEM_READ_ONLY) != 0 ? Test::Conflict : Test::Reads,
               withRole(party, "launches the kernel"), creation});
    for (const Usage &other : usages | std::views::take(place))
      if (other.memory != memory && other.memory->storage == memory->storage &&
          party.area.mayOverlap(other.party.area)) {
        Party second = other.party;
        second.role = {(memory->facts.parent != 0 ? memory : other.memory)->creation,
                       "made a sub-buffer"};
        suspect({Rule::OverlappingSubBuffers, Test::Conflict, withRole(party, "is given both"),
                 second});
      }
  }
}

} // namespace lockstep::watch
