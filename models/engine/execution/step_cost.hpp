// What a step costs: a line in the tokens of context that it reads, in whole ticks.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "models/fabric/fabric.hpp"
#include "sim/core/causes.hpp"

namespace racksim {

/// The flows of each kind of communication in a replica's steps; each is a standing demand on the fabric.
using Channels = std::vector<std::vector<Leg>>;
inline constexpr std::size_t most_channels = 5;

/// What one channel does in a step. All of it is already in the step's fixed time.
struct Burst {
  double moving_s = 0;   ///< Moving bytes.
  double crossings = 0;  ///< One after another, each meeting the links' queues.
  double loading_s = 0;  ///< Waiting for a memory whose latency rises with others' load.

  friend bool operator==(const Burst&, const Burst&) = default;
};

/// Tokens that a step's attention reads, by `Reach`.
struct ContextSize {
  std::int64_t full = 0;
  std::int64_t windowed = 0;
  std::int64_t selected = 0;

  [[nodiscard]] ContextSize after(const ContextSize& growth, std::int64_t steps) const {
    return {full + growth.full * steps, windowed + growth.windowed * steps,
            selected + growth.selected * steps};
  }
};

/// What one token of each part of a `ContextSize` costs.
template <class Cost>
struct PerToken {
  Cost full;
  Cost windowed;
  Cost selected;

  [[nodiscard]] Cost of(const ContextSize& context) const {
    Cost cost = full * context.full;
    if ((context.windowed | context.selected) != 0)
      cost = cost + windowed * context.windowed + selected * context.selected;
    return cost;
  }
};

/// The causes that time has on healthy devices and free links.
struct Work {
  Duration host;
  Duration compute;
  Duration memory;
  Duration fabric;

  [[nodiscard]] Duration total() const { return host + compute + memory + fabric; }
  friend Work operator+(const Work& a, const Work& b) {
    return {a.host + b.host, a.compute + b.compute, a.memory + b.memory, a.fabric + b.fabric};
  }
  friend Work operator*(const Work& a, std::int64_t times) {
    return {a.host * times, a.compute * times, a.memory * times, a.fabric * times};
  }
  friend bool operator==(const Work&, const Work&) = default;
};

/// What others' traffic, heat and faults add to work.
struct StepDelay {
  Duration congestion;
  Duration throttle;
  Duration fault;

  [[nodiscard]] Duration total() const { return congestion + throttle + fault; }
  friend StepDelay operator+(const StepDelay& a, const StepDelay& b) {
    return {a.congestion + b.congestion, a.throttle + b.throttle, a.fault + b.fault};
  }
  friend StepDelay operator*(const StepDelay& a, std::int64_t times) {
    return {a.congestion * times, a.throttle * times, a.fault * times};
  }
};

/// The time of steps, as one who takes part in them sees it.
struct StepTime {
  Work work;
  StepDelay delay;
  Duration interference;

  void add_to(Causes& causes) const {
    // Copied, or each would be read again after the sum is stored.
    const auto [host, compute, memory, fabric] = work;
    const Duration waited = interference;
    causes.add(Cause::host, host);
    causes.add(Cause::compute, compute);
    causes.add(Cause::memory, memory);
    causes.add(Cause::fabric, fabric);
    causes.add(Cause::interference, waited);
    if (delay.total() == Duration{}) return;
    causes.add(Cause::congestion, delay.congestion);
    causes.add(Cause::throttle, delay.throttle);
    causes.add(Cause::fault, delay.fault);
  }
  [[nodiscard]] Causes causes() const {
    Causes all;
    add_to(all);
    return all;
  }
};

struct KernelTicks {
  Duration compute;
  Duration memory;

  friend KernelTicks operator+(const KernelTicks& a, const KernelTicks& b) {
    return {a.compute + b.compute, a.memory + b.memory};
  }
  friend KernelTicks operator*(const KernelTicks& a, std::int64_t times) {
    return {a.compute * times, a.memory * times};
  }
};

/// What a step waits for of its overlapped work.
struct OverlapWaits {
  Duration host;
  Duration fabric;
  Duration slack;  ///< What congestion can take before the step gets longer.

  void add_to(Work& work) const {
    work.host += host;
    work.fabric += fabric;
  }
};

/// On healthy devices and free links.
struct StepCost {
  Work fixed;
  Duration hidden_arithmetic;  ///< As in `Activity`.
  Duration beside_kernels;     ///< Communication that overlaps them, and is not yet in `fixed`.
  Duration beside_devices;     ///< Likewise, host work that overlaps the kernels and the communication.
  std::array<Burst, most_channels> bursts{};  ///< By channel.
  PerToken<KernelTicks> per_token;

  [[nodiscard]] Work at(const ContextSize& context) const {
    const KernelTicks reading = per_token.of(context);
    return {fixed.host, fixed.compute + reading.compute, fixed.memory + reading.memory, fixed.fabric};
  }

  /// These two take the step `at` some context. If it hides them, its cost is a line from there on.
  [[nodiscard]] bool hides_overlaps(const Work& work) const {
    return beside_kernels == Duration{} && beside_devices <= work.compute + work.memory + work.fabric;
  }
  [[nodiscard]] OverlapWaits waits(const Work& work) const {
    const Duration kernels = work.compute + work.memory;
    const Duration waiting = std::max(Duration{}, beside_kernels - kernels);
    const Duration idle = std::max(Duration{}, beside_devices - (kernels + work.fabric + waiting));
    return {idle, waiting,
            idle + (beside_kernels > Duration{} ? kernels + waiting - beside_kernels : Duration{})};
  }

  /// With its waits.
  [[nodiscard, gnu::always_inline]] Work exposed(const ContextSize& context) const {
    Work work = at(context);
    if (!hides_overlaps(work)) waits(work).add_to(work);
    return work;
  }
};

}  // namespace racksim
