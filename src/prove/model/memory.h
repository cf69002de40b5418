#pragma once

#include "ir/kernel.h"
#include "prove/model/access_model.h"
#include "prove/model/value.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::prove {

struct Walk;

/// What the thread would read from memory.
///
/// If no access races, then between two barriers a thread sees the contents that the first of them
/// left, which its whole group shares, changed by its own writes alone. This holds up to the first
/// race of any run, so the race check may itself rely on it. Where that check does not vouch for an
/// object, the plan distrusts it and every load of it is arbitrary.
class Memory {
public:
  explicit Memory(Walk &owner) : walk_(owner) {}

  [[nodiscard]] Value load(ir::ValueId site);
  /// What the last barrier left in the cell of an access, if the thread has changed nothing in the
  /// object since. Otherwise there is no term.
  [[nodiscard]] Term leftByBarrier(ir::ValueId site, ir::ObjectId object, Term offset);
  /// With no term, `value` is unknown; with no bytes, so is the extent.
  void store(ir::ValueId site, const Value &pointer, Int bytes, const Value &value);
  void passBarrier(const Event &barrier);
  /// In a kernel with fences, an atomic may order another thread's writes before this one's reads.
  void passAtomic(ir::ValueId site);

  /// How many changes each object has had.
  using Mark = std::map<ir::ObjectId, std::size_t>;
  [[nodiscard]] Mark mark() const;
  void rewind(const Mark &to);
  /// The walk is at the header of a loop, with that loop's counter as its innermost.
  void enterLoop(ir::LoopId loop);
  /// The walk is at the back edge. Tells the plan what `enterLoop` got wrong, and returns what is
  /// known at the header of the cells that the body read.
  [[nodiscard]] std::vector<Fact> confirmLoop(ir::LoopId loop, const Mark &entry);
  /// Restates the changes since the loop's entry for its last iteration.
  void leaveLoop(const Mark &entry, const LoopModel &loop, Substitution &atLast);

private:
  /// A write by this thread, or the start of contents that are unknown.
  struct Change {
    Term guard;
    Term offset;
    Int bytes = 0;
    Value value;
    /// For new contents: they are this function of the offset and the arguments.
    std::string contents;
    std::vector<Term> arguments;
    /// The thread has not written to the contents since a barrier, so its group shares them.
    bool shared = false;
    bool atBarrier = false;
    bool atHeader = false;

    [[nodiscard]] bool renews() const { return !contents.empty(); }
    [[nodiscard]] Change restated(Substitution &substitute) const;
  };
  /// A load, and where it is made.
  struct Read {
    ir::ValueId site = 0;
    ir::ObjectId object = 0;
    Term offset;
  };

  [[nodiscard]] static bool isHidden(const Change &change, std::span<const Term> laterRenewals,
                                     Term guard);
  [[nodiscard]] static std::optional<std::vector<Change>> unrolled(std::span<const Change> changes,
                                                                   const LoopModel &loop);
  [[nodiscard]] std::vector<Change> &changesOf(ir::ObjectId object);
  [[nodiscard]] Change renewal(std::string name, bool shared) const;
  [[nodiscard]] bool isUntouchedSinceBarrier(ir::ObjectId object);
  [[nodiscard]] bool isShared(ir::ObjectId object);
  [[nodiscard]] Value loadFrom(const Read &read);
  [[nodiscard]] Term cell(const Read &read, const Change &contents) const;
  [[nodiscard]] Value typed(const Read &read, const Value &stored) const;
  [[nodiscard]] Value unknownValue(const Read &read) const;
  [[nodiscard]] Value seenAfter(const Read &read, std::span<const Change> changes, Term guard);
  [[nodiscard]] Term heldAfter(const Read &read, std::span<const Change> changes, Term guard,
                               const Range &type);
  [[nodiscard]] std::vector<Fact> storesRecalled(const Read &read, std::span<const Change> changes);
  void recallStores(const Read &read, std::span<const Change> changes);

  Walk &walk_;
  std::map<ir::ObjectId, std::vector<Change>> history_;
  /// By the name of the contents: the reads of them that a decision rests on.
  std::map<std::string, std::vector<Read>> decisiveReads_;
};

} // namespace lockstep::prove
