#pragma once

#include "layer/words.h"

namespace lockstep::layer {

/// If the environment names a device, changes the table so that a program gets that one, of
/// whatever type it asks for.
void offerOneDevice(cl_icd_dispatch &table);

} // namespace lockstep::layer
