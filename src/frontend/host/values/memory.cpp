#include "frontend/host/values/machine.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

constexpr std::uint32_t largestValue = 2000;
constexpr std::size_t longestTable = 32;
constexpr std::int64_t farthest = std::numeric_limits<std::int64_t>::max() / 2;

bool isFixedOffset(Expr offset) {
  return offset->isConstant() && offset->value > -farthest && offset->value < farthest;
}

/// The cells that have a byte in [from, to).
auto overlapping(const Block &block, std::int64_t from, std::int64_t to) {
  auto first = block.cells.lower_bound(from);
  if (first != block.cells.begin())
    if (const auto before = std::prev(first); before->first + before->second->type.bytes() > from)
      first = before;
  return std::ranges::subrange(first, block.cells.lower_bound(to));
}

} // namespace

Machine::Machine(Pool &pool, std::function<void(Expr, Escape)> onEscape)
    : pool_(pool), onEscape_(std::move(onEscape)) {}

Expr Machine::create(const Object &object) {
  objects_.push_back(object);
  const Expr address = pool_.leaf(Kind::Object, objects_.size() - 1);
  if (!object.isStatic)
    now.blocks[address] = std::make_shared<Block>(++versions_);
  return address;
}

void Machine::release(std::size_t count) {
  if (count != objects_.size())
    dropBlocks([&](Expr base) {
      return base->kind == Kind::Object && base->number() >= count && !about(base).isStatic;
    });
}

bool Machine::isShared(Expr base) const {
  if (base->kind != Kind::Object)
    return true;
  const Object &object = objects_[base->number()];
  return object.escape != Escape::None && !object.isConstant;
}

std::shared_ptr<const Block> Machine::blockAt(State &state, Expr base) {
  if (base->kind == Kind::Object && about(base).fixed)
    return about(base).fixed;
  std::shared_ptr<const Block> &block = state.blocks[base];
  if (!block) {
    block = std::make_shared<Block>(state.epoch);
    // Only shared memory follows the epoch. A jump past its declaration leaves an object so.
    if (base->kind == Kind::Object && about(base).escape == Escape::None)
      about(base).escape = Escape::Anyone;
  }
  return block;
}

Block &Machine::writable(Expr base) {
  const auto block = std::make_shared<Block>(*blockAt(now, base));
  if (isShared(base)) {
    dropBlocks([&](Expr other) {
      return isShared(other) && (base->kind != Kind::Object || other->kind != Kind::Object);
    });
    now.epoch = ++versions_;
    if (onSharedWrite)
      onSharedWrite(base);
  }
  for (Watch &watch : watches_)
    if (base->kind == Kind::Object && base->number() < watch.objects)
      watch.written.insert(base);
  now.blocks[base] = block;
  return *block;
}

Expr Machine::load(Expr address, Type type) {
  if (!now.isLive)
    return pool_.unknown(type);
  if (address->kind == Kind::Choice) {
    const Expr then = load(address->at(1), type);
    return bounded(pool_.choice(address->at(0), then, load(address->at(2), type)));
  }
  touches_.push_back({address});
  const auto [base, offset] = pool_.split(address);
  if (base->kind != Kind::Object)
    escape(base);
  else if (about(base).isVolatile)
    return pool_.unknown(type);
  return read(base, *blockAt(now, base), offset, type);
}

Expr Machine::loadPointer(Expr address) {
  const std::size_t known = unwritten_.size();
  const Expr value = load(address, sizeType);
  if (!isShared(pool_.split(address).first))
    return value;
  Expr &last = lastSeen_[asItWas(address)];
  if (last != nullptr && value->kind == Kind::Unknown && unwritten_.size() != known)
    former_[value] = asItWas(last);
  return last = value;
}

Expr Machine::asItWas(Expr pointer) {
  const auto [base, offset] = pool_.split(pointer);
  const auto former = former_.find(base);
  return former == former_.end() ? pointer : pool_.offset(former->second, offset);
}

bool Machine::wereOne(Expr a, Expr b) {
  return pool_.split(a).first != pool_.split(b).first && asItWas(a) == asItWas(b) &&
         !asItWas(a)->isConstant();
}

Expr Machine::read(Expr base, const Block &block, Expr offset, Type type) {
  if (isFixedOffset(offset)) {
    const auto at = static_cast<std::int64_t>(offset->value);
    if (const auto cells = overlapping(block, at, at + type.bytes()); !cells.empty()) {
      if (cells.front().first == at && cells.front().second->type.bits == type.bits)
        return pool_.convert(cells.front().second, type);
      escapeCells(nullptr, block);
      return pool_.unknown(type);
    }
  } else if (!block.cells.empty()) {
    return readAnywhere(base, block, offset, type);
  }
  Expr &value = unwritten_[{base, block.version, offset, type.bits}];
  if (value == nullptr)
    value = pool_.unknown(type);
  return pool_.convert(value, type);
}

Expr Machine::readAnywhere(Expr base, const Block &block, Expr offset, Type type) {
  const bool isTable = base->kind == Kind::Object && block.cells.size() <= longestTable &&
                       std::ssize(block.cells) * type.bytes() == about(base).bytes &&
                       std::ranges::all_of(block.cells | std::views::values,
                                           [&](Expr cell) { return cell->type.bits == type.bits; });
  if (!isTable) {
    escapeCells(nullptr, block);
    return pool_.unknown(type);
  }
  // Any other offset is undefined.
  Expr value = nullptr;
  for (const auto &[at, cell] : block.cells | std::views::reverse)
    value = value == nullptr ? pool_.convert(cell, type)
                             : pool_.choice(pool_.equal(offset, pool_.constant(at, longType)),
                                            pool_.convert(cell, type), value);
  return bounded(value);
}

void Machine::store(Expr address, Expr value) {
  if (!now.isLive)
    return;
  if (address->kind == Kind::Choice) {
    const Expr isFirst = address->at(0);
    store(address->at(1), pool_.choice(isFirst, value, load(address->at(1), value->type)));
    store(address->at(2), pool_.choice(isFirst, load(address->at(2), value->type), value));
    return;
  }
  touches_.push_back({address, value->type.bytes()});
  const auto [base, offset] = pool_.split(address);
  if (!isFixedOffset(offset)) {
    escape(value);
    clobber(address);
    return;
  }
  value = bounded(value);
  if (base->kind != Kind::Object)
    escape(base);
  Block &block = writable(base);
  const auto at = static_cast<std::int64_t>(offset->value);
  if (const auto same = block.cells.find(at);
      same == block.cells.end() || same->second->type.bits != value->type.bits)
    erase(block, at, at + value->type.bytes());
  block.cells[at] = value;
  if (value->type == sizeType && isShared(base)) {
    lastSeen_[asItWas(address)] = value;
    if (onSharedWrite)
      onSharedWrite(value);
  }
  const bool isWatched = std::ranges::any_of(
      watches_, [&](const Watch &watch) { return watch.written.contains(base); });
  if (base->kind != Kind::Object || about(base).isVolatile || about(base).leaks || isWatched)
    escape(value);
  else
    escape(value, about(base).escape);
}

void Machine::erase(Block &block, std::int64_t from, std::int64_t to) {
  const auto cells = overlapping(block, from, to);
  if (cells.empty())
    return;
  const std::vector<std::pair<std::int64_t, Expr>> erased(cells.begin(), cells.end());
  block.cells.erase(cells.begin(), cells.end());
  block.version = ++versions_;
  for (const auto &[at, value] : erased)
    escape(value);
}

void Machine::clobber(Expr address, std::optional<std::int64_t> bytes) {
  if (!now.isLive)
    return;
  if (address->kind == Kind::Choice) {
    clobber(address->at(1), bytes);
    clobber(address->at(2), bytes);
    return;
  }
  const auto [base, offset] = pool_.split(address);
  if (base->kind == Kind::Function || base->is(0) ||
      (base->kind == Kind::Object && about(base).isConstant))
    return;
  if (base->kind != Kind::Object)
    escape(base);
  Block &block = writable(base);
  if (const auto at = static_cast<std::int64_t>(offset->value); bytes && isFixedOffset(offset))
    erase(block, at, at + *bytes);
  else
    erase(block, -farthest, farthest);
  block.version = ++versions_;
}

void Machine::clobberShared() {
  dropBlocks([&](Expr base) { return isShared(base); });
  now.epoch = ++versions_;
}

void Machine::dropBlocks(const std::function<bool(Expr)> &isDropped) {
  // What escapes from one block may make another shared.
  for (const auto &[base, block] : now.blocks)
    if (isDropped(base))
      escapeCells(base, *block);
  std::erase_if(now.blocks, [&](const auto &entry) { return isDropped(entry.first); });
}

void Machine::escapeCells(Expr base, const Block &block) {
  const Escape how =
      base != nullptr && base->kind == Kind::Object ? about(base).escape : Escape::Anyone;
  for (const Expr cell : block.cells | std::views::values)
    escape(cell, how);
}

void Machine::escape(Expr value, Escape how) {
  // The outcome of a comparison does not lead back to its operands.
  if (!now.isLive || !value->holdsAddress || how == Escape::None || value->type == boolType)
    return;
  if (value->kind == Kind::Function)
    onEscape_(value, how);
  if (value->kind == Kind::Object && about(value).escape < how) {
    about(value).escape = how;
    if (const auto block = now.blocks.find(value); block != now.blocks.end())
      escapeCells(value, *block->second);
  }
  for (const Expr operand : value->operands())
    escape(operand, how);
}

void Machine::escapeContents(Expr address) {
  if (!now.isLive)
    return;
  for (const Expr base : partsOf(address, Kind::Object))
    escapeCells(nullptr, *blockAt(now, base));
}

Expr Machine::bounded(Expr value) {
  if (value->size <= largestValue)
    return value;
  escape(value);
  return pool_.unknown(value->type);
}

Machine::Footprint Machine::footprintOf(const std::function<void()> &code) {
  const std::size_t begin = touches_.size();
  code();
  return {begin, touches_.size()};
}

std::span<const Machine::Touch> Machine::touchesIn(Footprint footprint) const {
  return std::span(touches_).subspan(footprint.begin, footprint.end - footprint.begin);
}

bool Machine::disturbs(Footprint writer, Footprint other) const {
  if (other.begin == other.end)
    return false;
  ExprSet written;
  for (const Touch &touch : touchesIn(writer))
    if (touch.bytesWritten != 0)
      written.insert(touch.address);
  return std::ranges::any_of(touchesIn(other),
                             [&](const Touch &touch) { return written.contains(touch.address); });
}

void Machine::forgetWrites(Footprint footprint) {
  for (const auto &[address, bytes] : touchesIn(footprint))
    // The variables of a function that has returned are gone.
    if (const Expr base = pool_.split(address).first;
        bytes != 0 && (isShared(base) || now.blocks.contains(base)))
      clobber(address, bytes);
}

} // namespace lockstep::frontend::host
