#include "watch/sites.h"

#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace lockstep::watch {
namespace {

namespace fs = std::filesystem;
using Place = protocol::HostPlaces::Place;

constexpr std::size_t mostSites = 1U << 17U;

bool isOfLoader(const Place &place) {
  return fs::path(place.module).filename().string().starts_with("libOpenCL.");
}

/// Khronos's C++ bindings, and the standard library around them.
bool isOfBindings(const verify::Frame &frame) {
  return frame.file.contains("/CL/") || frame.file.contains("/include/c++/") ||
         frame.function.starts_with("cl::") || frame.function.contains(" cl::");
}

std::vector<verify::Frame> framesOf(const std::vector<Place> &places) {
  std::vector<verify::Frame> frames;
  for (const Place &place : places) {
    if (!place.frames.empty() && place.frames.front().line != 0)
      frames.append_range(place.frames);
    else if (!place.module.empty())
      frames.push_back({.file = std::format("{}+{:#x}", fs::path(place.module).filename().string(),
                                            place.address),
                        .function = place.frames.empty() ? "" : place.frames.front().function});
  }
  if (const auto own = std::ranges::find_if_not(frames, isOfBindings); own != frames.end())
    frames.erase(frames.begin(), own);
  // What lies beyond is the C library's.
  if (const auto start = std::ranges::find(frames, "main", &verify::Frame::function);
      start != frames.end())
    frames.erase(start + 1, frames.end());
  return frames;
}

} // namespace

std::uint32_t Sites::add(const trace::Record &stack) {
  if (const auto known = indices_.find(stack[0]); known != indices_.end())
    return known->second;
  if (all_.size() == mostSites || stack.words().empty())
    return 0;
  Site &site = all_.emplace_back(stack.header.function, stack[0]);
  for (const auto [module, address] :
       std::views::zip(split(stack.text(trace::Note::Name), '\0'), stack.words().subspan(1)))
    site.places.push_back({std::string(module), address});
  site.places.erase(site.places.begin(), std::ranges::find_if_not(site.places, isOfLoader));
  return indices_[stack[0]] = size() - 1;
}

void Sites::resolve(const std::vector<std::uint32_t> &wanted, const SourceLineFinder &find) {
  const std::set<std::uint32_t> distinct(wanted.begin(), wanted.end());
  protocol::HostPlaces host;
  for (const std::uint32_t index : distinct)
    host.places.append_range(all_.at(index).places);
  if (!host.places.empty())
    find(host);
  auto next = host.places.begin();
  for (const std::uint32_t index : distinct) {
    Site &site = all_.at(index);
    next = std::ranges::copy_n(next, std::ssize(site.places), site.places.begin()).in;
    site.frames = framesOf(site.places);
  }
}

std::string Sites::placeOf(std::uint32_t index) const {
  const std::vector<verify::Frame> &frames = all_.at(index).frames;
  if (frames.empty())
    return "an unknown place";
  return frames.front().line == 0 ? frames.front().file
                                  : std::format("{}:{}", frames.front().file, frames.front().line);
}

} // namespace lockstep::watch
