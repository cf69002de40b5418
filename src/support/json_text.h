#pragma once

#include "support/error.h"

#include <nlohmann/json.hpp>

#include <format>
#include <set>

namespace lockstep {

/// Allows comments. Throws InputError for a repeated field, and for nesting that would overflow the
/// stack when a value is copied.
template <class Json = nlohmann::json>
[[nodiscard]] Json parseJson(std::string_view text) try {
  using Event = nlohmann::json::parse_event_t;
  static constexpr int deepestNesting = 32;
  std::vector<std::set<std::string>> keys;
  // This pass keeps no value: with a callback, the parser searches all those kept after each
  // object.
  const auto check = [&](int depth, Event event, const nlohmann::json &parsed) {
    if (depth > deepestNesting)
      throw InputError(std::format("it nests deeper than the limit of {}", deepestNesting));
    if (event == Event::object_start)
      keys.emplace_back();
    else if (event == Event::object_end)
      keys.pop_back();
    else if (event == Event::key && !keys.back().insert(parsed).second)
      throw InputError(std::format("an object has the field {} twice", parsed.dump()));
    return event == Event::object_start || event == Event::array_start || event == Event::key;
  };
  // The parser would take it for the end, and pass over the rest.
  if (text.contains('\0'))
    throw InputError("it is not JSON in UTF-8: it is binary, or UTF-16");
  std::ignore = nlohmann::json::parse(text, check, true, true);
  return Json::parse(text, nullptr, true, true);
} catch (const nlohmann::json::exception &fault) {
  const std::string_view message = fault.what();
  throw InputError(
      std::format("it is not JSON in UTF-8:{}", message.substr(message.find(']') + 1)));
}

/// Throws as the library does for a wrong type. That would cast any number, whether or not it fits.
[[nodiscard]] std::uint64_t wholeNumberIn(const auto &object, const char *field) {
  if (!object.contains(field) || !object[field].is_number_unsigned())
    throw nlohmann::json::type_error::create(302, std::format("'{}' is no whole number", field),
                                             nullptr);
  return object[field];
}

} // namespace lockstep
