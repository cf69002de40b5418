#pragma once

#include "ir/kernel.h"
#include "prove/model/value.h"
#include "prove/terms/term.h"

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

namespace lockstep::prove {

/// Something true of a thread from some point on. It matters only to a question that mentions its
/// subject; one with no subject always matters.
struct Fact {
  Term holds;
  Term subject;
};

/// Groups of facts form a tree: what is known at a point is one group and all those above it.
struct FactGroup {
  std::vector<Fact> facts;
  std::uint32_t previous = ir::none;
};

/// A place in the arbitrary thread's run, in the iterations that the loops' counters name.
struct Point {
  ir::BlockId block = 0;
  /// For a thread that is in those iterations: true exactly if it comes here.
  Term guard;
  std::uint32_t facts = 0;
};

/// Targets of a pointer besides the kernel's objects.
inline constexpr ir::ObjectId nullObject = ir::none;
inline constexpr ir::ObjectId unknownObject = ir::none - 1;

struct Access {
  enum class Mode : std::uint8_t { Read, Write, Atomic };

  ir::ValueId site = 0;
  Point at;
  ir::ObjectId object = 0;
  Term offset;
  Int bytes = 0;
  Mode mode = Mode::Read;
  /// Also set for an atomic load, which is a Read.
  ir::Scope scope = ir::Scope::None;
  /// Made for the whole group by an asynchronous copy.
  bool async = false;
  /// Made by any lane of the thread's warp.
  bool anyLane = false;
  /// What is stored, or what is read if nothing races; there may be no term.
  Term value;
  /// What an atomic load or a read-modify-write reads.
  Term found;
  /// Set for a copy of the thread's own, which lasts until the thread has waited for this batch.
  Term batch;
  /// The thread's batches below this are complete; there may be no term.
  Term landed;
  /// A later barrier that other threads may have passed already.
  ir::ValueId alsoAfter = ir::none;
};

/// That a value lies in a range.
struct Claim {
  ir::ValueId site = 0;
  Point at;
  Term value;
  /// Where it lies in any case.
  Range known;
  Range allowed;
};

/// One of the choices that the translation of an instruction makes.
struct Site {
  ir::ValueId value = 0;
  std::uint8_t slot = 0;

  friend auto operator<=>(const Site &, const Site &) = default;
};

/// A claim that the model was built on. The model is sound once all of them are proved: the first
/// to fail in a real run would do so while every earlier term was still exact.
struct Hypothesis {
  Site site;
  Claim claim;
  enum class Topic : std::uint8_t {
    Range,
    /// That an index of at least 32 bits does not wrap, which a bound on sizes may secure.
    WideIndex,
    /// The same of a value that an index is only cut from, as from a hash or a thread's number.
    WideSource,
    /// The same of any other value, which gets no such allowance.
    WideValue,
    /// An invariant that is worth a solver's time.
    Invariant,
  };
  Topic topic = Topic::Range;
};

/// An atomic that moves a counter by a step, at most once round its type in a whole launch.
struct Ticket {
  ir::ValueId site = 0;
  Point at;
  ir::ObjectId object = 0;
  Term offset;
  /// The counter's old value.
  Term value;
  Term step;
  bool countsDown = false;
};

/// An annotation's arbitrary choice among the thread's reads or writes of an object.
struct Pick {
  ir::ObjectId object = 0;
  bool isWrite = false;
  /// 1 if an access is chosen, and then its offset.
  Term chosen;
  Term offset;
};

/// An instruction that threads must reach together, or one that no proof can pass.
struct Event {
  ir::ValueId site = 0;
  Point at;
  /// Warp operation: the mask. Asynchronous copy: its event, then its operands. Wait: the event.
  std::vector<Term> values;
  /// Who takes part. Warp stands for each run of `team` consecutive threads.
  ir::Scope reach = ir::Scope::Group;
  Term team;
  ir::Spaces orders;
  /// As in Access.
  Term landed;
  /// A thread that has exited need not come.
  bool excusesExited = false;
  /// Whoever takes part comes here by construction.
  bool isConverged = false;
};

struct LoopModel {
  /// The number of iterations that the thread has completed.
  Term counter;
  /// A free variable for speaking of some earlier iteration.
  Term earlier;
  /// True if the thread goes on from this iteration to the next.
  Term stays;
  /// The counter's value when the thread leaves, and what is then known of it.
  Term last;
  Term left;
  Point entry;
  /// The facts known once the thread has left.
  std::uint32_t factsAfter = 0;
};

/// What one arbitrary thread does, in terms of its ids, the open values and the loop counters.
struct AccessModel {
  /// The formula that is true.
  Term always;
  std::vector<FactGroup> facts;
  std::vector<Access> accesses;
  /// Reads that only assertions make. They are no accesses, but see what racing writes do.
  std::vector<Access> probes;
  std::vector<Event> synchronisations;
  std::vector<Event> fences;
  /// Where a barrier in memory is told to wait for copies. The values: its object and its offset.
  std::vector<Event> trackings;
  std::vector<Event> unsupported;
  std::vector<Point> returns;
  std::vector<Claim> subscripts;
  std::vector<Claim> assertions;
  /// Those that the user stated and that are no hypotheses.
  std::vector<Claim> invariants;
  std::vector<Claim> overflows;
  std::vector<Ticket> tickets;
  std::vector<Pick> picks;
  std::vector<Hypothesis> hypotheses;
  /// Warp operations whose values rest on the hope that no lane has exited before them.
  std::vector<Site> attendedByAll;
  /// What the user asked to assume of every run.
  std::vector<Term> preconditions;
  /// Preconditions that only some threads come to.
  std::vector<Claim> guardedPreconditions;
  /// All that any assumption depends on, its guard included.
  Traits assumptionTraits = 0;
  /// In bytes, for the objects whose length the user gave.
  std::map<ir::ObjectId, Term> lengths;

  /// By instruction, and by block. Only the self-check reads them.
  std::vector<Value> values;
  std::vector<Point> blockEnds;

  std::vector<LoopModel> loops;
  /// By block and successor: when the thread takes that edge.
  std::vector<std::vector<Term>> edges;
  /// Every variable that differs between two visits of one thread to an instruction.
  std::vector<Term> counters;
};

} // namespace lockstep::prove
