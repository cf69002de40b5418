#pragma once

#include "ir/kernel.h"
#include "launch/job.h"
#include "simulate/library/texel_format.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::simulate {

/// The coordinates of a texel. An array's layer follows those within it.
using Texel = std::array<std::int64_t, 3>;

/// What a sampler reads along one axis.
struct Taps {
  /// The texel that the coordinate is in.
  std::int64_t nearest = 0;
  /// The addressing mode gives the coordinate no meaning.
  bool isUndefined = false;
  /// Either may be outside the image, where the border's colour is.
  std::array<std::int64_t, 2> texels = {};
  /// Of the second. The first has the rest.
  float weight = 0;
};

/// The format and the size of an image, whose rows have no gaps.
class Image {
public:
  /// Throws InputError, with the name, for a format or a type that OpenCL does not have.
  Image(const std::string &name, const launch::Image &described);

  [[nodiscard]] const TexelFormat &format() const { return format_; }
  [[nodiscard]] const Texel &size() const { return size_; }
  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] Bits query(ir::ImageProperty property) const;

  [[nodiscard]] bool holds(const Texel &texel) const;
  [[nodiscard]] std::int64_t offsetOf(const Texel &texel) const;
  /// For a byte of the image: where its texel is in the layout that findings use.
  [[nodiscard]] std::int64_t reportedOffset(std::int64_t byteOffset) const;

  /// A `double` holds both a float and an integer coordinate.
  [[nodiscard]] Taps sample(unsigned axis, double coordinate, ir::Sampler sampler) const;

private:
  launch::Image described_;
  TexelFormat format_;
  Texel size_ = {1, 1, 1};
  /// Without an array's layers.
  unsigned dimensions_ = 1;
  bool isArray_ = false;
};

/// By object. Throws InputError for an image that is not of its argument's type.
[[nodiscard]] std::vector<std::optional<Image>>
imagesOf(const ir::Kernel &kernel, const std::map<std::string, launch::Image> &given);

/// The value of a sampler argument. Throws InputError for a mode that OpenCL does not have.
[[nodiscard]] Bits samplerBits(const launch::Sampler &sampler);

} // namespace lockstep::simulate
