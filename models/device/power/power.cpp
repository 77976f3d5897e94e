#include "models/device/power/power.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

constexpr double clock_of_least_voltage = 0.5;

struct KernelKind {
  double watts;  ///< Above idle, at the full clock.
  double hbm_share;
  double full_speed_clock;
};

KernelKind compute_kind(const PowerSpec& spec) {
  return {spec.limit_w - spec.idle_w, spec.hbm_share_in_compute, 1};
}

KernelKind memory_kind(const PowerSpec& spec) {
  return {std::min(spec.memory_bound_w, spec.limit_w) - spec.idle_w, spec.hbm_share_in_memory,
          spec.memory_clock};
}

KernelPace pace_at(const PowerSpec& spec, const KernelKind& kind, double clock) {
  const double energy = std::pow(std::max(clock, clock_of_least_voltage), spec.clock_exponent - 1);
  return {std::min(1.0, clock / kind.full_speed_clock),
          {kind.watts * (1 - kind.hbm_share) * energy, kind.watts * kind.hbm_share}};
}

KernelPace pace_within(const PowerSpec& spec, const KernelKind& kind, double allowed_w) {
  if (allowed_w >= kind.watts) return pace_at(spec, kind, 1);
  constexpr int halvings = 24;
  double low = lowest_clock;
  double high = 1;
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (pace_at(spec, kind, middle).watts() <= allowed_w ? low : high) = middle;
  }
  return pace_at(spec, kind, low);
}

}  // namespace

OperatingPoint operating_point(const PowerSpec& spec, double cap_w) {
  return {pace_within(spec, compute_kind(spec), cap_w - spec.idle_w),
          pace_within(spec, memory_kind(spec), cap_w - spec.idle_w)};
}

double lowest_cap_w(const PowerSpec& spec) {
  return spec.idle_w + std::max(pace_at(spec, compute_kind(spec), lowest_clock).watts(),
                                pace_at(spec, memory_kind(spec), lowest_clock).watts());
}

}  // namespace racksim
