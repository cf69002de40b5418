#pragma once

#include "report/run.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(ordered_json &json, const std::optional<Value> &value) {
    json = value ? ordered_json(*value) : ordered_json();
  }
};

namespace lockstep::report {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json toJson(const Run &run);
[[nodiscard]] Json toJson(const verify::KernelResult &result);
/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string textOf(const Json &document);

} // namespace lockstep::report
