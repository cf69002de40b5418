#pragma once

#include "layer/words.h"
#include "trace/record.h"

/// What a record says beyond the arguments themselves.
namespace lockstep::layer {

/// Adds only what the driver is sure to read, since an argument may well be wrong.
void addNotesOnEntry(trace::Builder &record, Function function, Words arguments);
/// For a call that has succeeded.
void addNotesOnSuccess(trace::Builder &record, Function function, Words arguments, Word result);

[[nodiscard]] trace::MemoryFacts factsOf(cl_mem memory);
/// Says whether that worked.
bool readWhole(cl_command_queue queue, cl_mem memory, const trace::MemoryFacts &facts, void *into);

} // namespace lockstep::layer
