#include "prove/prover.h"

#include "prove/attempts.h"
#include "prove/infer/precondition.h"

namespace lockstep::prove {

Prover::Prover(const ir::Kernel &kernel, const Request &request)
    : attempts_(std::make_unique<Attempts>(kernel, request)) {}
Prover::~Prover() = default;

Outcome Prover::prove(const Confirm &confirm, Extent extent) {
  return extent == Extent::Glance ? attempts_->glance(confirm)
                                  : attempts_->run(attempts_->pool.truth(true), confirm, extent);
}

std::optional<Inference> Prover::inferPrecondition(const Confirm &confirm,
                                                   std::span<const ir::ValueId> sites,
                                                   const Exercises &exercises) {
  return prove::inferPrecondition(*attempts_, confirm, sites, exercises);
}

Outcome Prover::proveUnderInferred(const Confirm &confirm, Extent extent) {
  return attempts_->run(attempts_->inferred, confirm, extent);
}

SelfCheck Prover::checkSelf() {
  return attempts_->audit.finish(attempts_->solver, attempts_->request.deadline);
}

} // namespace lockstep::prove
