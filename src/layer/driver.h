#pragma once

#include "layer/words.h"

#include <string>
#include <vector>

namespace lockstep::layer {

/// The functions of the next layer, or of the drivers. Calls through it are not recorded.
inline cl_icd_dispatch driver;

/// Asks a clGet...Info function. Zero if that fails.
template <class Value>
[[nodiscard]] Value ask(auto query, auto object, cl_uint name) {
  Value answer{};
  query(object, name, sizeof answer, &answer, nullptr); // NOLINT(bugprone-*)
  return answer;
}

template <class Element>
[[nodiscard]] std::vector<Element> askList(auto query, auto object, cl_uint name) {
  std::size_t bytes = 0;
  query(object, name, 0, nullptr, &bytes);
  std::vector<Element> answer(bytes / sizeof(Element)); // NOLINT(bugprone-sizeof-expression)
  if (!answer.empty())
    query(object, name, bytes, static_cast<void *>(answer.data()), nullptr);
  return answer;
}

[[nodiscard]] std::string askText(auto query, auto object, cl_uint name) {
  std::vector<char> letters = askList<char>(query, object, name);
  letters.push_back('\0');
  return letters.data();
}

} // namespace lockstep::layer
