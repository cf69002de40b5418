#include "watch/judge/kernels.h"

#include "trace/hash.h"
#include "watch/judge/launch_of_call.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::watch {
namespace {

using Kind = Argument::Kind;
using Slot = Kernel::Slot;

constexpr std::size_t mostArguments = 4096;
constexpr std::size_t mostLosses = 64;
constexpr std::size_t mostLaunchers = 256;

void noteLoss(Slot &slot, const Call &call, Word hash, const Object *object) {
  std::erase_if(slot.losses, [&](const auto &loss) { return loss.first.thread == call.id.thread; });
  if (slot.isFresh && slot.setter && slot.setter->thread != call.id.thread &&
      (slot.hash != hash || slot.object.get() != object) && slot.losses.size() < mostLosses)
    slot.losses.emplace_back(*slot.setter, call.id);
}

} // namespace

void Kernels::create(const Call &call, const Record &record) {
  auto kernel = std::make_shared<Kernel>();
  kernel->name = record.text(Note::Name);
  kernel->program = objects_.find<Program>(record[1]);
  kernel->slots.resize(std::min<Word>(record[2], mostArguments));
  if (const std::shared_ptr<Kernel> original = objects_.find<Kernel>(call[0])) {
    kernel->program = original->program;
    kernel->slots = original->slots;
    kernel->isOpaque = original->isOpaque;
    for (Slot &slot : kernel->slots) {
      slot.isFresh = false;
      slot.losses.clear();
    }
  } else {
    kernel->isOpaque = call.function() == Function::CloneKernel;
  }
  kernel->build = kernel->program ? kernel->program->build : unknownBuild("by way of an extension");
  if (kernel->program) {
    ++kernel->program->kernels;
    kernel->program->kernelCreation = call.id;
  }
  objects_.add(record[0], Type::Kernel, std::move(kernel), call.id);
}

void Kernels::beginChange(const Call &call, Kernel &kernel) {
  // Two clones only read it, and do no harm on any driver.
  const auto other = std::ranges::find_if(kernel.changers, [&](const CallId &changer) {
    return changer.thread != call.id.thread &&
           (changer.function != Function::CloneKernel || call.function() != Function::CloneKernel);
  });
  if (other != kernel.changers.end())
    evidence_.findings.add(
        Rule::ConcurrentArguments, {{call.id, "comes in"}, {*other, "has not returned"}}, [&] {
          return std::format("two threads change one object of kernel {} at once", kernel.name);
        });
  kernel.changers.push_back(call.id);
}

void Kernels::checkUsurped(const Call &call, Kernel &kernel) {
  if (!std::ranges::contains(kernel.launchers, call.id.thread)) {
    if (kernel.launchers.size() == mostLaunchers)
      kernel.launchers.erase(kernel.launchers.begin());
    kernel.launchers.push_back(call.id.thread);
  }
  std::erase_if(kernel.usurped, [&](const auto &entry) {
    const auto &[place, roles] = entry;
    if (!std::ranges::contains(kernel.launchers, roles.back().call.thread))
      return false;
    evidence_.findings.add(Rule::OverwrittenArgument, {roles[0], roles[1], roles[2]}, [&] {
      return std::format("argument {} of kernel {} was set by this thread, but another overwrote "
                         "it before the launch",
                         place, kernel.name);
    });
    return true;
  });
}

void Kernels::checkLaunch(const Call &call, Kernel &kernel) {
  Findings &findings = evidence_.findings;
  const Role launcher = {call.id, "launches it"};
  for (const auto &[place, slot] : std::views::enumerate(kernel.slots)) {
    const auto about = [&](std::string_view what) {
      return [&, what] {
        return std::format("argument {} of kernel {} {}", place, kernel.name, what);
      };
    };
    if (slot.failedSetter)
      findings.add(Rule::IgnoredError, {launcher, {*slot.failedSetter, "failed"}},
                   about("could not be set, and the kernel is launched all the same"));
    else if (!slot.setter && !kernel.isOpaque)
      findings.add(Rule::UnsetArgument, {launcher, {kernel.creation, "made the kernel"}},
                   about("has never been set"), place);
    if (slot.object && slot.object->release && slot.setter && !kernel.isOpaque)
      findings.add(Rule::ReleasedArgument,
                   {launcher, {*slot.setter, "set it"}, {*slot.object->release, "released it"}},
                   about("has been released"));
    const auto loss = std::ranges::find(slot.losses, call.id.thread,
                                        [](const auto &each) { return each.first.thread; });
    if (loss != slot.losses.end()) {
      if (kernel.usurped.size() < mostLosses)
        kernel.usurped.emplace_back(
            place,
            std::vector<Role>{launcher, {loss->first, "set it"}, {loss->second, "overwrote it"}});
      slot.losses.erase(loss);
    }
    slot.isFresh = false;
  }
  checkUsurped(call, kernel);
}

void Kernels::enter(const Call &call) {
  const Function function = call.function();
  if (function == Function::SetKernelArg)
    for (const Word handle : call.entry.list(behind(3)))
      objects_.checkUse(call, handle);
  if (!trace::changesKernel(function) && !call.launches() && function != Function::Extension)
    return;
  const std::shared_ptr<Kernel> kernel = objects_.find<Kernel>(call[call.launches() ? 1 : 0]);
  if (!kernel)
    return;
  if (call.launches())
    checkLaunch(call, *kernel);
  else if (function == Function::Extension)
    kernel->isOpaque = true;
  else
    beginChange(call, *kernel);
}

void Kernels::set(const Call &call, const Outcome &outcome, Slot &slot) {
  if (outcome.status() != CL_SUCCESS) {
    slot.failedSetter = call.id;
    return;
  }
  const std::span value = outcome.exit.data(behind(3));
  const Word handle = outcome.exit.value<Word>(behind(3)).value_or(0);
  const std::shared_ptr<Object> object = objects_.find<Object>(handle);
  const auto *const memory = dynamic_cast<const Memory *>(object.get());
  const auto *const sampler = dynamic_cast<const Sampler *>(object.get());
  Word hash = trace::mixed(trace::hashOf(value), call[2]);
  Argument &argument = slot.argument;
  argument.bytes = call[2];
  argument.value.assign_range(value);
  argument.kind = value.empty() ? Kind::NoBytes : Kind::Bytes;
  if (call.function() != Function::SetKernelArg || (object && !memory && !sampler)) {
    argument = {};
  } else if (memory != nullptr) {
    const trace::MemoryFacts &facts = memory->facts;
    const bool isPipe = facts.image.type == CL_MEM_OBJECT_PIPE;
    argument = {.kind = facts.image.type == 0 ? Kind::Buffer : Kind::Image,
                .bytes = facts.bytes,
                .image = facts.image};
    argument.kind = isPipe ? Kind::Opaque : argument.kind;
    hash = trace::mixed(facts.bytes, facts.flags);
  } else if (sampler != nullptr) {
    argument = {.kind = Kind::Sampler, .sampler = sampler->facts};
  }
  noteLoss(slot, call, hash, object.get());
  slot.setter = call.id;
  slot.hash = hash;
  slot.object = memory != nullptr || sampler != nullptr ? object : nullptr;
  slot.isFresh = true;
  slot.failedSetter.reset();
  slot.failedCreation = value.size() == sizeof handle && handle == 0
                            ? failures_.failedToMake(Type::Memory, call.id.thread)
                            : std::nullopt;
}

std::vector<Usage> Kernels::launch(const Call &call, const Outcome &outcome, Kernel &kernel) {
  const bool succeeded = outcome.status() == CL_SUCCESS;
  if (succeeded && kernel.log == nullptr)
    kernel.log = evidence_.launches.logOf(kernel.build, kernel.name);
  KernelLog *const log = succeeded ? kernel.log : nullptr;
  const LaunchLog::Hashes hashes = hashesOf(outcome, kernel);
  std::shared_ptr<Launch> launch = log != nullptr ? LaunchLog::repeat(*log, hashes.whole) : nullptr;
  const bool isNew = !launch;
  if (isNew)
    launch = std::make_shared<Launch>(launchOf(call, outcome, kernel));
  if (isNew && log != nullptr)
    evidence_.launches.add(*log, hashes, launch);

  std::vector<Usage> usages;
  for (const auto &[place, slot] : std::views::enumerate(kernel.slots)) {
    const auto argument = static_cast<std::size_t>(place);
    if (const auto memory = std::dynamic_pointer_cast<Memory>(slot.object))
      usages.push_back({memory, {{call.id}, memory->whole(), false, launch, argument}});
    if (slot.failedCreation && succeeded)
      evidence_.suspicions.add({Rule::IgnoredError,
                                Suspicion::Test::Uses,
                                {{call.id, "launches it"}, {}, false, launch, argument},
                                {{*slot.failedCreation, "failed"}}},
                               evidence_.findings);
  }
  if (isNew && succeeded)
    memory_.checkArguments(usages);
  return usages;
}

std::vector<Usage> Kernels::leave(const Call &call, const Outcome &outcome) {
  const Function function = call.function();
  if (!trace::changesKernel(function) && !call.launches())
    return {};
  const std::shared_ptr<Kernel> kernel = objects_.find<Kernel>(call[call.launches() ? 1 : 0]);
  if (!kernel)
    return {};
  if (call.launches())
    return launch(call, outcome, *kernel);
  std::erase_if(kernel->changers, [&](const CallId &id) { return id.thread == call.id.thread; });
  if ((function == Function::SetKernelArg || function == Function::SetKernelArgSVMPointer) &&
      call[1] < kernel->slots.size())
    set(call, outcome, kernel->slots[call[1]]);
  return {};
}

} // namespace lockstep::watch
