// Turns one device's work into energy and temperatures, and its temperatures and cap into a throttle.
#pragma once

#include <limits>

#include "models/device/node_speeds.hpp"
#include "models/device/power/thermal.hpp"
#include "sim/core/time.hpp"

namespace racksim {

/// Since the start of the run.
struct DeviceTotals {
  double joules = 0;
  double clock_s = 0;      ///< Time, weighted by the share of the clock that compute-bound kernels may use.
  double throttled_s = 0;  ///< Busy while throttled.
  Activity work;
};

class PowerMeter {
 public:
  /// `device` must have a `power`, and outlive the meter.
  PowerMeter(const DeviceSpec& device, bool settled);

  /// `work` is the device's total up to `now`.
  void advance(Instant now, const Activity& work);
  void idle_until(Instant at) { advance(at, Activity{totals_.work}); }
  [[nodiscard]] bool needs_governing(Temperatures now) const { return governor_.may_react(*limits_, now); }
  /// Returns whether the throttle changed. `looks` is how many of the governor's periods have passed.
  bool govern(int looks);
  /// `cap_w` is the device's own cap. `rack_share` is what a rack's cap leaves of its range above idle.
  void set_caps(double cap_w, double rack_share);
  void set_cooling(double share) { cooling_ = share; }

  [[nodiscard]] const DeviceTotals& totals() const { return totals_; }
  [[nodiscard]] Temperatures temperatures() const { return thermal_.temperatures(); }
  [[nodiscard]] Throttle throttle() const { return throttle_; }
  /// Whether its cooling is whole, and its governor at rest.
  [[nodiscard]] bool is_unhindered() const { return cooling_ == 1 && governor_.is_at_rest(); }
  [[nodiscard]] const PowerSpec& power() const { return *power_; }

 private:
  void choose_clocks();

  const PowerSpec* power_;
  const ThermalSpec* limits_;
  ThermalModel thermal_;
  ThermalGovernor governor_;
  double cooling_ = 1;
  double cap_w_ = std::numeric_limits<double>::infinity();
  double rack_share_ = 1;
  OperatingPoint point_;
  Throttle throttle_;
  double compute_stretch_ = 1;  ///< These two are the inverses of `throttle_`.
  double memory_stretch_ = 1;
  Instant at_;
  DeviceTotals totals_;
};

}  // namespace racksim
