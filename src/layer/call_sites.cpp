#include "layer/call_sites.h"

#include "layer/state.h"

#include <algorithm>
#include <filesystem>

#include <link.h>
#include <unwind.h>

namespace lockstep::layer {
namespace {

constexpr std::size_t mostSites = 1U << 16U;
constexpr std::size_t mostStacks = 1U << 14U;

struct Frames {
  std::vector<Word> addresses;
  /// Where the stack holds each.
  std::vector<const Word *> places;
};

bool isOurs(Word address) {
  static const Segment ours = moduleAt(wordOf(&isOurs)).segment;
  return ours.holds(address);
}

_Unwind_Reason_Code addFrame(_Unwind_Context *context, void *data) {
  auto &[addresses, places] = *static_cast<Frames *>(data);
  const Word address = _Unwind_GetIP(context);
  if (address == 0)
    return _URC_END_OF_STACK;
  if (!addresses.empty() || !isOurs(address)) {
    addresses.push_back(address);
    places.push_back(as<const Word *>(_Unwind_GetCFA(context)) - 1);
  }
  return addresses.size() < mostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

} // namespace

Module moduleAt(Word address) {
  std::pair<Word, Module> search = {address, {}};
  dl_iterate_phdr(
      [](dl_phdr_info *info, std::size_t /*size*/, void *data) {
        auto &[wanted, module] = *static_cast<decltype(search) *>(data);
        for (const auto &segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
          if (segment.p_type == PT_LOAD &&
              wanted - info->dlpi_addr - segment.p_vaddr < segment.p_memsz) {
            module = {*info->dlpi_name == '\0' ? "/proc/self/exe" : info->dlpi_name,
                      info->dlpi_addr,
                      {info->dlpi_addr + segment.p_vaddr, segment.p_memsz}};
            return 1;
          }
        return 0;
      },
      &search);
  return search.second;
}

Site SiteTable::intern(Thread &thread, Function function, std::span<const Word> addresses) {
  std::vector<Word> words = {std::to_underlying(function)};
  std::vector<std::string> paths;
  Module module;
  for (const Word address : addresses) {
    if (!module.segment.holds(address - 1))
      module = moduleAt(address - 1);
    // Code that was generated at run time has no lasting address.
    words.push_back(module.path.empty() ? 0 : address - 1 - module.shift);
    words.front() =
        hashOf(std::as_bytes(std::span(module.path)), mixed(words.front(), words.back()));
    paths.push_back(module.path);
  }
  const std::scoped_lock lock(mutex_);
  const Word identity = words.front();
  if (const auto known = numbers_.find(identity); known != numbers_.end())
    return {known->second, identity};
  if (numbers_.size() == mostSites)
    return {0, identity};
  const auto number = static_cast<std::uint32_t>(numbers_.size() + 1);
  numbers_.emplace(identity, number);
  std::string names;
  for (const std::string &path : paths) {
    const auto [entry, isNew] = wholePaths_.try_emplace(path);
    if (std::error_code gone; isNew)
      entry->second = std::filesystem::canonical(path, gone);
    names.append(entry->second.empty() ? path : entry->second).push_back('\0');
  }
  thread.begin(trace::Kind::Stack, function, words, number).addText(trace::Note::Name, names);
  thread.send();
  return {number, identity};
}

Site StackCache::siteOfCall(Thread &thread, Function function) {
  Word key = mixed(std::to_underlying(function), wordOf(__builtin_frame_address(0)));
  for (auto known = stacks_.find(key); known != stacks_.end(); known = stacks_.find(key)) {
    const Stack &stack = known->second;
    // In this order, since a place is on the stack only if all before it have matched.
    std::size_t frame = 0;
    while (frame < stack.depth && *stack.places.at(frame) == stack.addresses.at(frame))
      ++frame;
    if (frame == stack.depth)
      return stack.site;
    key = mixed(key + frame, *stack.places.at(frame));
  }
  return unwind(thread, function, key);
}

Site StackCache::unwind(Thread &thread, Function function, Word key) {
  Frames frames;
  _Unwind_Backtrace(addFrame, &frames);
  const Site site = thisProcess().sites.intern(thread, function, frames.addresses);
  // Not every processor keeps a return address at the top of a frame, nor does a signal's frame.
  if (!std::ranges::equal(frames.addresses, frames.places, {}, {},
                          [](const Word *place) { return *place; }))
    return site;
  if (stacks_.size() == mostStacks)
    stacks_.clear();
  Stack &stack = stacks_[key] = {.site = site, .depth = frames.places.size()};
  std::ranges::copy(frames.places, stack.places.begin());
  std::ranges::copy(frames.addresses, stack.addresses.begin());
  return site;
}

} // namespace lockstep::layer
