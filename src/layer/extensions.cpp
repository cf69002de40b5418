#include "layer/extensions.h"

#include "layer/call.h"

#include <algorithm>
#include <mutex>
#include <string_view>
#include <utility>

namespace lockstep::layer {
namespace {

constexpr std::size_t mostFunctions = 256;
/// Each parameter of an OpenCL function is a whole number or a pointer, and none has more than
/// this. A function ignores the words that it is passed beyond its own.
constexpr std::size_t mostWords = 16;

struct Extension {
  std::array<char, 96> name{};
  Word function = 0;
};

std::array<Extension, mostFunctions> extensions;

template <std::size_t>
using Each = Word;

template <std::size_t... Places>
Word invoke(Word target, Words words) {
  return as<Word(CL_API_CALL *)(Each<Places>...)>(target)(words[Places]...);
}

template <std::size_t... Places>
[[gnu::noinline]] Word callExtension(const Extension &extension, Each<Places>... given) {
  std::array words = {given...};
  return perform(Function::Extension, words, extension.function, invoke<Places...>,
                 extension.name.data());
}

template <std::size_t Number, std::size_t... Places>
Word CL_API_CALL standIn(Each<Places>... given) {
  return callExtension<Places...>(extensions[Number], given...);
}

template <std::size_t Number, std::size_t... Places>
constexpr auto standInOf(std::index_sequence<Places...> /*places*/) {
  return &standIn<Number, Places...>;
}

constexpr auto standIns = []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
  return std::array{standInOf<Numbers>(std::make_index_sequence<mostWords>())...};
}(std::make_index_sequence<mostFunctions>());

} // namespace

Word standInFor(const char *name, Word function) {
  static std::mutex mutex;
  const std::string_view text = name == nullptr ? "" : name;
  // A query makes and completes nothing.
  if (function == 0 || text.starts_with("clGet") || text.starts_with("clIcd"))
    return function;
  const std::scoped_lock lock(mutex);
  auto *const slot = std::ranges::find_if(extensions, [&](const Extension &extension) {
    return extension.function == function || extension.function == 0;
  });
  if (slot == extensions.end())
    return function;
  if (slot->function == 0) {
    slot->function = function;
    text.copy(slot->name.data(), slot->name.size() - 1);
  }
  return wordOf(standIns.at(slot - extensions.begin()));
}

} // namespace lockstep::layer
