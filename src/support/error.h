#pragma once

#include <stdexcept>
#include <string>

namespace lockstep {

/// A fault in what the user gave. The message names the cause and is shown as it is.
class InputError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Runs `read`, and puts `name` before the message of any InputError.
template <class Read>
void naming(const std::string &name, const Read &read) {
  try {
    read();
  } catch (const InputError &error) {
    throw InputError(name + ": " + error.what());
  }
}

} // namespace lockstep
