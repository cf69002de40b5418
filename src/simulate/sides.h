#pragma once

#include "ir/kernel.h"

#include <cstddef>
#include <cstdint>

namespace lockstep::simulate {

/// Local memory, images and the rest of global memory are ordered apart. These index such triples.
enum Side : std::uint8_t { LocalSide, GlobalSide, ImageSide };
inline constexpr std::size_t sideCount = 3;

[[nodiscard]] inline Side sideOf(const ir::Object &object) {
  if (object.origin == ir::Object::Origin::Image)
    return ImageSide;
  return object.space == ir::Space::Local ? LocalSide : GlobalSide;
}

inline constexpr ir::Spaces allSpaces = {.local = true, .global = true, .image = true};

template <class Visit>
void forSides(ir::Spaces spaces, Visit visit) {
  if (spaces.local)
    visit(LocalSide);
  if (spaces.global)
    visit(GlobalSide);
  if (spaces.image)
    visit(ImageSide);
}

} // namespace lockstep::simulate
