#pragma once

#include "prove/prover.h"
#include "verify/witness_search.h"

namespace lockstep::verify {

/// For the prover's self-check: runs a proved kernel with several contents, and traces some of its
/// threads. Throws FailedSelfCheck if a run shows a defect.
void rehearse(const ir::Kernel &kernel, WitnessSearch &search, const prove::Candidate &candidate,
              const prove::VisitRun &visit);

} // namespace lockstep::verify
