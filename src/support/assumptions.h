#pragma once

#include <string_view>

/// The fixed words of the assumptions that one part of Lockstep makes and another may discharge.
namespace lockstep::assumed {

inline constexpr std::string_view inBounds = "accesses stay inside ";
inline constexpr std::string_view wholeGroups = "groups are whole";
inline constexpr std::string_view stated = "the stated preconditions and assumptions hold";
inline constexpr std::string_view apart = " do not overlap";
inline constexpr std::string_view sameBuffer = " is the same buffer as ";

} // namespace lockstep::assumed
