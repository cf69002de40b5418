#include "doctor/requirements.h"

#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <set>

namespace lockstep::doctor {
namespace {

using device::DeviceInfo;
using device::Version;
using Test = Requirements::Test;
using Shortfall = std::optional<std::string>;

constexpr std::string_view featurePrefix = "__opencl_c_";

struct Limit {
  std::string_view name;
  std::uint64_t DeviceInfo::*value;
};

constexpr auto limits = std::to_array<Limit>({{"global-memory", &DeviceInfo::globalBytes},
                                              {"memory", &DeviceInfo::globalBytes},
                                              {"local-memory", &DeviceInfo::localBytes},
                                              {"constant-memory", &DeviceInfo::constantBytes},
                                              {"buffer", &DeviceInfo::largestBufferBytes},
                                              {"group-size", &DeviceInfo::largestGroup}});

Version readVersion(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '.');
  std::array<unsigned, 2> numbers{};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const char *const end = parts[index].data() + parts[index].size();
    if (index >= numbers.size() ||
        std::from_chars(parts[index].data(), end, numbers[index]) != std::from_chars_result{end})
      throw InputError("a version looks like 2.0");
  }
  return {numbers[0], numbers[1]};
}

std::uint64_t readSize(std::string_view text) {
  double number = 0;
  const char *const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  std::string_view unit = trim({rest, end});
  if (const auto power = unit.empty() ? unit.npos : std::string_view("kmgt").find(unit.front());
      power != unit.npos) {
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
    unit.remove_prefix(unit.substr(1) == "ib" ? 2 : 1);
  }
  if (error != std::errc() || !(number >= 0 && number < 0x1p63) || (!unit.empty() && unit != "b"))
    throw InputError("a size looks like 4096, 48K or 1.5G");
  return static_cast<std::uint64_t>(std::ceil(number));
}

bool hasFeature(const DeviceInfo &device, std::string_view name) {
  return std::ranges::contains(device.features, std::string(featurePrefix).append(name));
}

/// A device of OpenCL 3.0 need have nothing beyond 1.2.
Shortfall lacksSecondVersion(const DeviceInfo &device, bool needsHostFeatures, Version wanted) {
  std::vector<std::string_view> lacks;
  for (const std::string_view feature : device::featuresOfSecondVersion)
    if (!hasFeature(device, feature) && !std::ranges::contains(device.languages, Version{2, 0}))
      lacks.push_back(feature);
  if (needsHostFeatures && !device.hasSharedVirtualMemory)
    lacks.emplace_back("shared virtual memory");
  if (needsHostFeatures && wanted.minor > 0 && !device.hasSubGroups)
    lacks.emplace_back("sub-groups");
  if (lacks.empty())
    return std::nullopt;
  return std::format("it has OpenCL {} without these parts of {}: {}", textOf(device.version),
                     textOf(wanted), join(lacks, ", "));
}

Shortfall below(std::string_view what, Version found, Version wanted) {
  return found < wanted ? Shortfall(std::format("it has {} {}", what, textOf(found)))
                        : std::nullopt;
}

Test versionTest(std::string_view name, Version wanted) {
  if (name == "cuda")
    return [=](const DeviceInfo &device) { return below("CUDA", device.version, wanted); };
  if (name == "compute")
    return [=](const DeviceInfo &device) {
      return below("compute capability", device.capability, wanted);
    };
  const bool isLanguage = name == "opencl-c";
  return [=](const DeviceInfo &device) {
    const Version language = device.languages.empty() ? Version{} : device.languages.back();
    Shortfall older =
        isLanguage ? below("OpenCL C", language, wanted) : below("OpenCL", device.version, wanted);
    if (older || wanted.major != 2 || device.version.major < 3)
      return older;
    return lacksSecondVersion(device, !isLanguage, wanted);
  };
}

Test comparison(std::string_view name, std::string_view value) {
  if (name == "opencl" || name == "opencl-c" || name == "cuda" || name == "compute")
    return versionTest(name, readVersion(value));
  const auto *const limit = std::ranges::find(limits, name, &Limit::name);
  if (limit == limits.end())
    throw InputError("before '>=' can stand opencl, opencl-c, cuda, compute, global-memory, "
                     "local-memory, constant-memory, buffer and group-size");
  return [limit, wanted = readSize(value)](const DeviceInfo &device) {
    const std::uint64_t found = device.*limit->value;
    return found < wanted ? Shortfall(std::format("it has {}", found)) : std::nullopt;
  };
}

Test having(std::function<bool(const DeviceInfo &)> has) {
  return [has = std::move(has)](const DeviceInfo &device) {
    return has(device) ? std::nullopt : Shortfall("");
  };
}

Test property(const std::string &word) {
  if (word == "gpu" || word == "cpu" || word == "accelerator")
    return [word](const DeviceInfo &device) {
      return nameOf(device.type) == word
                 ? std::nullopt
                 : Shortfall(std::format("its type is {}", nameOf(device.type)));
    };
  if (word == "opencl" || word == "cuda")
    return having([](const DeviceInfo &) { return true; });
  if (word == "svm")
    return having(&DeviceInfo::hasSharedVirtualMemory);
  if (word == "images")
    return having(&DeviceInfo::hasImages);
  if (word == "sub-groups" || word == "subgroups")
    return having(&DeviceInfo::hasSubGroups);
  if (word == "fp64")
    return having([](const DeviceInfo &device) {
      return device.api == launch::Api::Cuda || hasFeature(device, "fp64");
    });
  if (word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    throw InputError(
        "a comparison is written as in opencl>=1.2, and terms have commas between them");
  if (!word.starts_with("cl_") && !word.starts_with("cles_") && !word.starts_with(featurePrefix))
    throw InputError("it is none of gpu, cpu, accelerator, opencl, cuda, fp64, images, svm, "
                     "sub-groups, an extension (cl_...) and a feature (__opencl_c_...)");
  return having([word](const DeviceInfo &device) {
    return std::ranges::contains(device.extensions, word, lowerCase) ||
           std::ranges::contains(device.features, word, lowerCase);
  });
}

} // namespace

Requirements::Requirements(std::string_view text) {
  if (trim(text).empty())
    return;
  std::set<launch::Api> apis;
  for (const std::string_view term : split(text, ',')) {
    terms_.push_back({.text = std::string(trim(term))});
    for (const std::string_view choice : split(term, '|')) {
      const std::string lower = lowerCase(trim(choice));
      const std::size_t sign = lower.find(">=");
      std::string name(trim(lower.substr(0, sign)));
      naming(std::format("the requirement '{}'", trim(choice)), [&] {
        if (sign != std::string::npos)
          std::ranges::replace(name, '_', '-');
        terms_.back().choices.push_back(sign == std::string::npos
                                            ? property(name)
                                            : comparison(name, trim(lower.substr(sign + 2))));
      });
      if (name == "cuda" || name == "compute")
        apis.insert(api_ = launch::Api::Cuda);
      else if (name.starts_with("opencl") || name.contains('_'))
        apis.insert(launch::Api::OpenCL);
    }
  }
  if (apis.size() > 1)
    throw InputError("the requirements are about both OpenCL and CUDA; ask about each by itself");
}

std::vector<std::string> Requirements::shortfalls(const DeviceInfo &device) const {
  std::vector<std::string> unmet;
  for (const Term &term : terms_) {
    if (std::ranges::any_of(term.choices, [&](const Test &test) { return !test(device); }))
      continue;
    const std::string instead = *term.choices.front()(device);
    unmet.push_back(instead.empty() ? term.text : std::format("{} ({})", term.text, instead));
  }
  return unmet;
}

} // namespace lockstep::doctor
