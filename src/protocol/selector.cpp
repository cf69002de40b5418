#include "protocol/messages.h"
#include "support/text.h"

#include <algorithm>

namespace lockstep::protocol {
namespace {

bool holdsWords(std::string text, std::string words) {
  std::erase(text, ',');
  std::erase(words, ',');
  return words.empty() || (" " + text + " ").contains(" " + words + " ");
}

} // namespace

bool Selector::matches(std::string_view kernel, const std::string &file, std::string_view launch,
                       std::string_view build) const {
  return kernels.matches(kernel, file) &&
         holdsWords(withoutFolders(launch), withoutFolders(site)) &&
         holdsWords(std::string(build), macros);
}

} // namespace lockstep::protocol
