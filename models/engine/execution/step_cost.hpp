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
    if ((context.windowed | context.selected) == 0) return full * context.full;
    return full * context.full + windowed * context.windowed + selected * context.selected;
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
    causes.add(Cause::host, work.host);
    causes.add(Cause::compute, work.compute);
    causes.add(Cause::memory, work.memory);
    causes.add(Cause::fabric, work.fabric);
    causes.add(Cause::congestion, delay.congestion);
    causes.add(Cause::throttle, delay.throttle);
    causes.add(Cause::fault, delay.fault);
    causes.add(Cause::interference, interference);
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

/// A step at one context, with what it waits for of its overlapped work.
struct ExposedStep {
  Work fixed;
  Work work;            ///< With the reading of that context.
  Duration slack;       ///< What congestion can take before the step gets longer.
  bool is_line = true;  ///< Whether `fixed` holds for any longer context too.
};

/// On healthy devices and free links.
struct StepCost {
  Work fixed;
  PerToken<KernelTicks> per_token;
  Duration hidden_arithmetic;  ///< As in `Activity`.
  Duration beside_kernels;     ///< Communication that overlaps them, and is not yet in `fixed`.
  Duration beside_devices;     ///< Likewise, host work that overlaps the kernels and the communication.
  std::array<Burst, most_channels> bursts{};  ///< By channel.

  [[nodiscard]] Work reading(const ContextSize& context) const {
    const KernelTicks ticks = per_token.of(context);
    return {.compute = ticks.compute, .memory = ticks.memory};
  }
  [[nodiscard]] Work at(const ContextSize& context) const { return fixed + reading(context); }

  [[nodiscard, gnu::always_inline]] ExposedStep exposed(const ContextSize& context) const {
    const Work work = at(context);
    const Duration kernels = work.compute + work.memory;
    if (beside_kernels == Duration{} && beside_devices <= kernels + work.fabric) return {fixed, work};
    const Duration waiting = std::max(Duration{}, beside_kernels - kernels);
    const Duration idle = std::max(Duration{}, beside_devices - (kernels + work.fabric + waiting));
    const Work waits{.host = idle, .fabric = waiting};
    return {fixed + waits, work + waits,
            idle + (beside_kernels > Duration{} ? kernels + waiting - beside_kernels : Duration{}), false};
  }
};

}  // namespace racksim
