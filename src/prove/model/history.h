#pragma once

#include "ir/kernel.h"
#include "prove/model/access_model.h"

#include <functional>
#include <vector>

namespace lockstep::prove {

/// One execution of an instruction, earlier in a thread's run.
struct Origin {
  /// None for the start of the kernel.
  ir::ValueId site = ir::none;
  /// The counters of the loops around the site, outermost first.
  std::vector<Term> iteration;
  /// Necessary for this to be the execution in question.
  Term condition;
  /// An asynchronous copy's event.
  Term event;

  friend bool operator==(const Origin &, const Origin &) = default;
};
using Origins = std::vector<Origin>;

/// Follows earlier executions of some instructions forward through branches and loops. At any
/// point it gives alternatives that cover every run.
class History {
public:
  /// Follows the last barrier that a thread passed, among those that `counts` accepts. Two threads
  /// that agree on every barrier are in the same interval exactly if it is the same execution.
  [[nodiscard]] static History ofBarriers(const ir::Kernel &kernel, const AccessModel &model,
                                          const std::function<bool(const Event &)> &counts);
  /// Follows the asynchronous copies that a thread has started and not waited for.
  [[nodiscard]] static History ofPendingCopies(const ir::Kernel &kernel, const AccessModel &model);

  /// Just before an instruction of a block; `ir::none` for the block's end.
  [[nodiscard]] Origins at(ir::BlockId block, ir::ValueId site) const;

private:
  History(const ir::Kernel &source, const AccessModel &modelled,
          const std::function<bool(const Event &)> &counts, const Origins &start);

  void flowThrough(ir::BlockId begin, ir::BlockId end, ir::LoopId loop);
  void flowThroughLoop(ir::LoopId id);
  void flowFrom(ir::BlockId block);
  void step(const Event &event, Origins &origins) const;
  [[nodiscard]] Origins merged(ir::BlockId block) const;
  [[nodiscard]] Origins atHeader(ir::LoopId id, const Origins &entering, const Origins &back) const;
  [[nodiscard]] Origin continued(const Origin &inherited, const Origin &origin) const;

  struct Flow {
    Term taken;
    Origins origins;
  };
  [[nodiscard]] const Flow &flowAlong(ir::BlockId from, ir::BlockId to) const;

  const ir::Kernel &kernel_;
  const AccessModel &model_;
  bool followsCopies_;
  /// Stands for the event of whatever was inherited from a loop's header.
  Term anyEvent_;
  std::vector<std::vector<const Event *>> eventsIn_;
  std::vector<Origins> atStart_;
  /// By block and successor.
  std::vector<std::vector<Flow>> flows_;
};

/// The flag that a barrier must have to order an object.
using Fenced = bool ir::Spaces::*;
[[nodiscard]] Fenced fenceOf(const ir::Object &object);

/// The loops around a block, outermost first.
[[nodiscard]] std::vector<ir::LoopId> loopsAround(const ir::Kernel &kernel, ir::BlockId block);

} // namespace lockstep::prove
