#include "watch/judge/objects.h"

#include <algorithm>
#include <format>

namespace lockstep::watch {
namespace {

constexpr std::size_t mostEntries = 1U << 18U;
constexpr std::size_t mostReleased = 1U << 15U;

} // namespace

std::string_view nounOf(Type type) {
  switch (type) {
  case Type::Context: return "context";
  case Type::Queue: return "queue";
  case Type::Memory: return "memory object";
  case Type::Program: return "program";
  case Type::Kernel: return "kernel";
  case Type::Event: return "event";
  default: return "sampler";
  }
}

void Objects::add(Word handle, Type type, std::shared_ptr<Object> object, CallId creation) {
  object->creation = creation;
  if (entries_.size() >= mostEntries) {
    entries_.erase(handle);
    return;
  }
  Entry &entry = entries_[handle];
  entry = {.type = type, .object = object, .creation = creation, .serial = ++serial_};
  entry.owner = std::move(object);
}

void Objects::checkUse(const Call &call, Word handle) {
  const auto found = entries_.find(handle);
  if (found == entries_.end() || found->second.isUsable())
    return;
  const Entry &entry = found->second;
  if (entry.serial <= forgotten_[entry.type])
    return;
  const bool releases = call.signature().releases;
  findings_.add(releases ? Rule::ExtraRelease : Rule::UseAfterRelease,
                {{call.id, releases ? "releases it again" : "uses it"},
                 {entry.creation, "made it"},
                 {entry.release, "released the last reference"}},
                [&] {
                  return std::format("{} is given a{} {} that has been released",
                                     call.signature().name, entry.type == Type::Event ? "n" : "",
                                     nounOf(entry.type));
                });
}

std::shared_ptr<Object> Objects::release(const Call &call, Entry &entry) {
  if (entry.references == 0) {
    if (entry.isUsable())
      findings_.add(
          Rule::ExtraRelease,
          {{call.id, "releases it again"}, {entry.release, "released the last reference"}}, [&] {
            return std::format("the program holds no reference to this {}; a query or a "
                               "callback gives none",
                               nounOf(entry.type));
          });
    return nullptr;
  }
  if (--entry.references != 0)
    return nullptr;
  entry.release = call.id;
  entry.isLent = false;
  std::shared_ptr<Object> object = std::move(entry.owner);
  if (object)
    object->release = call.id;
  released_.emplace_back(call[0], entry.serial = ++serial_);
  if (released_.size() > mostReleased) {
    const auto [handle, serial] = released_.front();
    released_.pop_front();
    if (const auto old = entries_.find(handle);
        old != entries_.end() && old->second.serial == serial && old->second.references == 0)
      entries_.erase(old);
  }
  return object;
}

std::shared_ptr<Object> Objects::enter(const Call &call) {
  call.forEachHandle([&](Type /*type*/, Word handle) { checkUse(call, handle); });
  const trace::Signature &signature = call.signature();
  if (!signature.retains && !signature.releases)
    return nullptr;
  const auto found = entries_.find(call[0]);
  if (found == entries_.end() || found->second.type != signature.parameters[0])
    return nullptr;
  Entry &entry = found->second;
  if (signature.releases)
    return release(call, entry);
  if (!entry.isUsable() || entry.references++ != 0)
    return nullptr;
  entry.owner = entry.object.lock();
  if (entry.owner)
    entry.owner->release.reset();
  return nullptr;
}

void Objects::lend(Word handle) {
  if (const auto found = entries_.find(handle); found != entries_.end())
    found->second.isLent = found->second.references == 0;
}

void Objects::beginLoan(Word handle) {
  if (const auto found = entries_.find(handle); found != entries_.end())
    ++found->second.loans;
}

void Objects::endLoan(Word handle) {
  if (const auto found = entries_.find(handle); found != entries_.end() && found->second.loans != 0)
    --found->second.loans;
}

void Objects::forgetReleased(Type type) { forgotten_[type] = serial_; }

void Objects::forget(Word handle) {
  if (const auto found = entries_.find(handle);
      found != entries_.end() && found->second.references == 0)
    entries_.erase(found);
}

void Objects::reportLeaks() {
  std::vector<const Entry *> leaked;
  for (const auto &[handle, entry] : entries_)
    if (entry.references > 0)
      leaked.push_back(&entry);
  std::ranges::sort(leaked, {}, &Entry::serial);
  for (const Entry *entry : leaked)
    findings_.add(
        Rule::Leak, {{entry->creation, "makes it"}},
        [&] { return std::format("this {} is never released", nounOf(entry->type)); },
        std::to_underlying(entry->type));
}

} // namespace lockstep::watch
