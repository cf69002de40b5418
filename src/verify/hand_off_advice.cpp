#include "verify/hand_off_advice.h"

#include "support/text.h"
#include "verify/sites.h"
#include "verify/steering.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

namespace lockstep::verify {
namespace {

using ir::Op;
using ir::Order;

constexpr std::size_t mostRepairs = 24;
constexpr std::uint64_t stepsForClocks = 4'000'000;

/// One way to strengthen the fences or the atomics of a line.
struct Repair {
  /// In the order in which they are dropped if the rest will do. What is kept is to blame, and a
  /// fence that is there but too weak is a likelier fault than one that is missing.
  enum class Kind : std::uint8_t { Acquire, Release, FenceOrder, FenceSpaces, Scope };
  Kind kind = Kind::Scope;
  std::uint32_t line = 0;
  std::vector<ir::ValueId> sites;
};
using Kind = Repair::Kind;

bool includes(Order order, Order half) { return order == half || order == Order::AcquireRelease; }

Order with(Order order, Order half) {
  return order == Order::Relaxed || order == half ? half : Order::AcquireRelease;
}

class Diagnosis {
public:
  Diagnosis(const ir::Kernel &source, const Sighting &seen)
      : kernel_(source), sighting_(seen), race_(seen.finding),
        isCuda_(source.language == ir::Language::Cuda),
        isLocal_(source.objects[race_.object].space == ir::Space::Local),
        needed_(race_.parties[0].thread.group == race_.parties[1].thread.group
                    ? ir::Scope::Group
                    : ir::Scope::Device) {}

  std::optional<Advice> run() const {
    std::vector<Repair> repairs = possibleRepairs();
    if (repairs.empty() || repairs.size() > mostRepairs || stillRaces(repairs))
      return std::nullopt;
    for (std::size_t i = 0; i < repairs.size();) {
      std::vector<Repair> fewer = repairs;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      if (stillRaces(fewer))
        ++i;
      else
        repairs = std::move(fewer);
    }
    if (repairs.empty())
      return std::nullopt;
    std::vector<std::string> cures;
    for (const Repair &repair : repairs | std::views::reverse)
      cures.push_back(cureFor(repair));
    const Kind worst = repairs.back().kind;
    return Advice{worst == Kind::Scope    ? "the scope of the hand-off is too narrow"
                  : worst > Kind::Release ? "the fence of the hand-off is too weak"
                                          : "the hand-off lacks a fence",
                  join(cures, "; ")};
  }

private:
  [[nodiscard]] std::vector<Repair> possibleRepairs() const {
    const Steering steering(kernel_);
    std::map<std::pair<Kind, std::uint32_t>, std::vector<ir::ValueId>> found;
    bool hasSignal = false;
    for (ir::ValueId id = 0; id < kernel_.instructions.size(); ++id) {
      const ir::Instruction &x = kernel_[id];
      const bool signals = simulate::isAtomic(x) &&
                           std::ranges::any_of(steering.flow().targets(x.operands[0]),
                                               [&](auto to) { return steering.isSignal(to); });
      if (!signals && x.op != Op::Fence)
        continue;
      hasSignal |= signals;
      const auto offer = [&](Kind kind, bool helps) {
        if (helps)
          found[{kind, lineOf(kernel_, id)}].push_back(id);
      };
      offer(Kind::Scope, x.scope != ir::Scope::None && x.scope < needed_);
      offer(Kind::Acquire, signals && x.op != Op::Store && !includes(x.order, Order::Acquire));
      offer(Kind::Release, signals && x.op != Op::Load && !includes(x.order, Order::Release));
      offer(Kind::FenceOrder, !signals && x.order != Order::AcquireRelease);
      offer(Kind::FenceSpaces, !signals && !(isLocal_ ? x.spaces.local : x.spaces.global));
    }
    std::vector<Repair> repairs;
    if (hasSignal)
      for (auto &[key, sites] : found)
        repairs.push_back({key.first, key.second, std::move(sites)});
    return repairs;
  }

  [[nodiscard]] bool stillRaces(const std::vector<Repair> &repairs) const {
    ir::Kernel changed = kernel_;
    for (const Repair &repair : repairs)
      for (const ir::ValueId site : repair.sites) {
        ir::Instruction &x = changed.instructions[site];
        switch (repair.kind) {
        case Kind::Acquire: x.order = with(x.order, Order::Acquire); break;
        case Kind::Release: x.order = with(x.order, Order::Release); break;
        case Kind::FenceOrder: x.order = Order::AcquireRelease; break;
        case Kind::FenceSpaces: x.spaces.local = x.spaces.global = true; break;
        case Kind::Scope: x.scope = needed_; break;
        }
      }
    // Orders and scopes do not change the schedule, but following them takes steps.
    simulate::RunOptions options = sighting_.options;
    options.maxSteps = options.stepsAfterFinding = 4 * options.maxSteps + stepsForClocks;
    return std::ranges::any_of(
        simulate::Simulator(changed).run(sighting_.input, options).findings,
        [&](const simulate::Finding &finding) { return areAlike(finding, race_); });
  }

  [[nodiscard]] std::string cureFor(const Repair &repair) const {
    const ir::Instruction &x = kernel_[repair.sites[0]];
    const bool forDevice = needed_ == ir::Scope::Device;
    const char *flag = isLocal_ ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    const char *scope = isCuda_ ? (forDevice ? "thread_scope_device" : "thread_scope_block")
                                : (forDevice ? "memory_scope_device" : "memory_scope_work_group");
    const auto fence = [&](const char *order) {
      if (isCuda_)
        return std::string(forDevice ? "__threadfence()" : "__threadfence_block()");
      return std::format("atomic_work_item_fence({}, memory_order_{}, {})", flag, order, scope);
    };
    switch (repair.kind) {
    case Kind::Release:
      return std::format("put {} after the access at line {} and before the atomic at line {}, or "
                         "give that atomic memory_order_release",
                         fence("release"), lineOf(kernel_, race_.parties[0].instruction),
                         repair.line);
    case Kind::Acquire:
      return std::format("put {} after the atomic at line {} and before the access at line {}, or "
                         "give that atomic memory_order_acquire",
                         fence("acquire"), repair.line,
                         lineOf(kernel_, race_.parties[1].instruction));
    case Kind::FenceOrder:
      return std::format("the fence at line {} does not {}: use {}", repair.line,
                         includes(x.order, Order::Acquire) ? "release" : "acquire",
                         fence("acq_rel"));
    case Kind::FenceSpaces:
      return std::format("add {} to the flags of the fence at line {}", flag, repair.line);
    case Kind::Scope: break;
    }
    return std::format("the {} at line {} does not reach the other {}: use {}",
                       x.op == Op::Fence ? "fence" : "atomic", repair.line,
                       forDevice ? "group" : "thread",
                       x.op == Op::Fence ? fence("acq_rel") : std::format("one of {}", scope));
  }

  const ir::Kernel &kernel_;
  const Sighting &sighting_;
  const simulate::Finding &race_;
  bool isCuda_;
  bool isLocal_;
  ir::Scope needed_;
};

} // namespace

std::optional<Advice> handOffAdvice(const ir::Kernel &kernel, const Sighting &sighting) {
  // The diagnosis makes the run several times over.
  constexpr std::uint64_t mostStepsOnDevice = 50'000'000;
  if (std::ranges::none_of(kernel.instructions, simulate::isAtomic) ||
      (sighting.options.device && sighting.options.maxSteps > mostStepsOnDevice))
    return std::nullopt;
  return Diagnosis(kernel, sighting).run();
}

} // namespace lockstep::verify
