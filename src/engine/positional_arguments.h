#pragma once

#include "ir/kernel.h"
#include "launch/launch.h"
#include "protocol/messages.h"

namespace lockstep::engine {

/// Pins the scalars in `launch` and gives the kernel's buffers their lengths. Throws InputError if
/// the arguments do not fit the kernel's signature, or repeat what --arg or --size says.
void bindArguments(const protocol::PositionalArguments &given, ir::Kernel &kernel,
                   launch::Family &launch);

/// The same for a test, but where `launch` or the kernel already has a value, that stays.
void bindArguments(const std::vector<protocol::TestArgument> &given, ir::Kernel &kernel,
                   launch::Family &launch);

} // namespace lockstep::engine
