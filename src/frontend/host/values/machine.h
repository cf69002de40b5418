#pragma once

#include "frontend/host/values/expr.h"

#include <memory>
#include <optional>

namespace lockstep::frontend::host {

/// What is known of the memory at one base address.
struct Block {
  /// Names the bytes that no cell holds, so that reading them twice gives one value.
  std::uint32_t version = 0;
  /// By offset. No two overlap.
  std::map<std::int64_t, Expr> cells;
};

/// All the runs of the host program that are at one place.
struct State {
  bool isLive = true;
  /// What is true in each of them, oldest first.
  std::vector<Expr> facts;
  ExprMap<std::shared_ptr<const Block>> blocks;
  /// The version of shared memory that has no block.
  std::uint32_t epoch = 0;
};

/// Who else may have an address.
enum class Escape : std::uint8_t {
  None,
  Library, ///< Only the standard library, which launches nothing by itself.
  Anyone,
};

/// The memory of the host program. An object is private until its address escapes. All other
/// memory is shared: any pointer of unknown origin may point there, and unknown code may change it.
/// Whenever a value is forgotten, the addresses in it escape.
class Machine {
public:
  struct Object {
    std::int64_t bytes = 0;
    Escape escape = Escape::None;
    /// It outlives every scope.
    bool isStatic = false;
    /// It no longer changes.
    bool isConstant = false;
    /// Code that is not seen may change it at any time.
    bool isVolatile = false;
    /// Code that is not seen may read it at any time.
    bool leaks = false;
    /// Its contents in every state.
    std::shared_ptr<const Block> fixed;
  };

  /// What a loop has been found to change.
  struct Widening {
    std::set<std::uint32_t> openVersions;
    bool changesShared = false;
    /// The addresses of the private cells that it changes, each with its value before the loop.
    std::vector<std::pair<Expr, Expr>> variables;
  };

  /// The loads and stores that some code has made, as a range of all that were logged.
  struct Footprint {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  Machine(Pool &pool, std::function<void(Expr function, Escape)> onEscape);

  State now;
  /// Hears of each address in shared memory that is written, and each value that is put there.
  std::function<void(Expr)> onSharedWrite;

  Expr create(const Object &object);
  [[nodiscard]] Object &about(Expr object) { return objects_[object->number()]; }
  [[nodiscard]] std::size_t objectCount() const { return objects_.size(); }
  /// Ends the life of the objects made since there were that many.
  void release(std::size_t count);

  Expr load(Expr address, Type type);
  /// As `load`, but notes what a pointer was before it was forgotten.
  Expr loadPointer(Expr address);
  /// A pointer as it was before shared memory was forgotten.
  Expr asItWas(Expr pointer);
  /// Whether two pointers of different bases are equal, unless unknown code has changed them.
  [[nodiscard]] bool wereOne(Expr a, Expr b);
  void store(Expr address, Expr value);
  /// Makes so many bytes there unknown, or else the whole object.
  void clobber(Expr address, std::optional<std::int64_t> bytes = {});
  void clobberShared();
  void escape(Expr value, Escape how = Escape::Anyone);
  /// For the addresses that are stored in the object at an address.
  void escapeContents(Expr address);

  /// A constant if the facts have the condition or its negation, and else the condition.
  Expr decide(Expr condition);
  void assume(Expr condition);
  /// Keeps the runs in which the condition holds, and gives the others.
  [[nodiscard]] State branch(Expr condition);
  /// Gives the runs that are here, and leaves none.
  [[nodiscard]] State leave();
  /// Adds runs, which come from an earlier branch than those that are here.
  void join(State other);
  void joinAll(std::vector<State> others);

  /// Forgets in `now`, the head of a loop, whatever differs at the end of an iteration. Says
  /// whether that was anything.
  bool widen(const State &end, Widening &widening);
  /// How many of the first so many objects have escaped.
  [[nodiscard]] std::size_t escapedAmong(std::size_t count) const;

  /// Runs some code, and gives the objects from before it that it writes.
  [[nodiscard]] ExprSet writtenBy(const std::function<void()> &code);
  /// Runs some code, and gives a state that covers every point in it.
  [[nodiscard]] State anywhereIn(const std::function<void()> &code);

  [[nodiscard]] Footprint footprintOf(const std::function<void()> &code);
  /// Whether the first writes a cell that the second reads or writes.
  [[nodiscard]] bool disturbs(Footprint writer, Footprint other) const;
  void forgetWrites(Footprint footprint);

private:
  struct Touch {
    Expr address = nullptr;
    /// Zero for a load.
    std::int64_t bytesWritten = 0;
  };
  struct Watch {
    std::size_t objects = 0;
    ExprSet written;
  };

  [[nodiscard]] bool isShared(Expr base) const;
  std::shared_ptr<const Block> blockAt(State &state, Expr base);
  /// The block to change, once whatever it may overlap is forgotten.
  Block &writable(Expr base);
  Expr read(Expr base, const Block &block, Expr offset, Type type);
  Expr readAnywhere(Expr base, const Block &block, Expr offset, Type type);
  void erase(Block &block, std::int64_t from, std::int64_t to);
  void escapeCells(Expr base, const Block &block);
  void dropBlocks(const std::function<bool(Expr)> &isDropped);
  Expr bounded(Expr value);
  [[nodiscard]] std::span<const Touch> touchesIn(Footprint footprint) const;
  Expr joinFacts(const std::vector<Expr> &others);
  Block joinBlocks(Expr base, Expr isOther, const Block &other, const Block &own);

  Pool &pool_;
  std::function<void(Expr, Escape)> onEscape_;
  std::deque<Object> objects_;
  std::uint32_t versions_ = 0;
  std::map<std::tuple<Expr, std::uint32_t, Expr, unsigned>, Expr> unwritten_;
  std::vector<Watch> watches_;
  std::vector<Touch> touches_;
  /// By address in shared memory: the pointer that was last seen there, on any path.
  ExprMap<Expr> lastSeen_;
  /// For a pointer that was read after shared memory was forgotten: what it was before.
  ExprMap<Expr> former_;
};

} // namespace lockstep::frontend::host
