#pragma once

#include "layer/words.h"
#include "trace/variant.h"

/// Runs a program with other kernels than its own, and records what it reads back.
namespace lockstep::layer {

void installVariant(cl_icd_dispatch &table);

// read_backs.cpp
void installReadBacks(cl_icd_dispatch &table);
void note(const trace::Sighting &sighting);

} // namespace lockstep::layer
