#pragma once

// Results as JSON, for users and between processes. Slow to compile: include it sparingly.

#include "report/names.h"
#include "verify/result.h"

#include <nlohmann/json.hpp>

namespace lockstep::report {
using Json = nlohmann::ordered_json;
} // namespace lockstep::report

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(ordered_json &json, const std::optional<Value> &value) {
    json = value ? ordered_json(*value) : ordered_json();
  }
  static void from_json(const ordered_json &json, std::optional<Value> &value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
  }
};

template <lockstep::report::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(ordered_json &json, Enum value) { json = lockstep::report::nameOf(value); }
  static void from_json(const ordered_json &json, Enum &value) {
    const auto known = lockstep::report::named<Enum>(json.get<std::string>());
    if (!known)
      throw std::invalid_argument("unknown name " + json.get<std::string>());
    value = *known;
  }
};

namespace lockstep::launch {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ThreadId, local, group)
} // namespace lockstep::launch

namespace lockstep::verify {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, file, line, column, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, stack, thread, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedValue, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Witness, block, grid, arguments, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Defect, kind, message, element, sites, input, help)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Doubt, cause, message, sites, help)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelResult, file, name, line, launch, entries, macros, verdict,
                                   reason, error, assumptions, bounds, notes, defects, doubts,
                                   precondition, conditions, withoutPrecondition, accepted, seconds)
} // namespace lockstep::verify
