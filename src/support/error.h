#pragma once

#include <stdexcept>

namespace lockstep {

/// A fault in what the user gave. The message names the cause and is shown as it is.
class InputError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace lockstep
