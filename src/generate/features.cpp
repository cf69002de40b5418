#include "generate/features.h"

#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::generate {

void Features::add(std::string_view names) {
  if (names == "all") {
    bits_.set();
    return;
  }
  for (const std::string_view name : split(names, ',')) {
    const auto *const found = std::ranges::find(featureTable, trim(name), &FeatureInfo::name);
    if (found == featureTable.end())
      throw InputError(
          std::format("'{}' is none of {}", name,
                      join(featureTable | std::views::transform(&FeatureInfo::name), ", ")));
    bits_.set(static_cast<std::size_t>(found - featureTable.begin()));
  }
}

std::string Features::text() const {
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < featureTable.size(); ++index)
    if (bits_[index])
      names.push_back(featureTable[index].name);
  return join(names, ",");
}

Features drawFeatures(Random &random, const Wishes &wishes) {
  Features features;
  for (std::size_t index = 0; index < featureTable.size(); ++index)
    if (const auto feature = static_cast<Feature>(index);
        (random.percent(featureTable[index].percent) && !wishes.without.has(feature)) ||
        wishes.with.has(feature))
      features.add(feature);
  return features;
}

} // namespace lockstep::generate
