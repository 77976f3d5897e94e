// A device's temperatures, as three RC stages: the cooler over the coolant, heated by all the power, and the
// die and the HBM over the cooler, each heated by its own draw above idle. Over a span t at a mean power P, a
// stage's rise moves toward R P by the share 1 - exp(-t / RC). Losing cooling raises the cooler's R and
// leaves its C. Heat from neighbours, fans that speed up and coolant that warms along its way are left out.
#pragma once

#include "models/device/power/power.hpp"

namespace racksim {

struct Temperatures {
  double die_c = 0;
  double hbm_c = 0;
};

class ThermalModel {
 public:
  /// A `settled` device behaves as if it had always drawn the mean power of the cooler's first time constant;
  /// any other, as if it had always been idle. `spec` must outlive the model.
  ThermalModel(const ThermalSpec& spec, double idle_w, bool settled);

  /// `cooling` is the share of the cooling that is left.
  void advance(double span_s, Draw mean, double cooling);
  [[nodiscard]] Temperatures temperatures() const;

 private:
  void learn_start(double span_s, Draw mean, double cooling);

  /// What is left of each stage's distance from its goal after a span; most spans are like the last.
  struct Decay {
    double span_s = 0;
    double cooling = 1;
    double cooler_resistance = 0;
    double cooler = 1;
    double die = 1;
    double hbm = 1;
  };

  const ThermalSpec* spec_;
  double idle_w_;
  bool learning_;
  double learnt_s_ = 0;
  Draw learnt_joules_;
  double first_cooling_ = 1;
  double start_rise_;       ///< The cooler's, at time zero.
  double start_left_ = 1;   ///< The share of that which has not yet decayed.
  double cooler_rise_ = 0;  ///< From the power since time zero.
  double die_rise_ = 0;
  double hbm_rise_ = 0;
  Decay decay_;
};

/// What firmware does about temperatures. It lowers the allowed power a step at a time while either limit is
/// passed, and raises it once both temperatures are a hysteresis below theirs.
class ThermalGovernor {
 public:
  /// `looks` is how many of its periods have passed. Returns whether anything changed.
  bool react(const ThermalSpec& spec, Temperatures now, int looks);

  [[nodiscard]] bool is_at_rest() const { return power_steps_ == 0 && refresh_doublings_ == 0; }
  [[nodiscard]] bool may_react(const ThermalSpec& spec, Temperatures now) const {
    return !is_at_rest() || now.die_c > spec.die_limit_c || now.hbm_c > spec.hbm_limit_c ||
           now.hbm_c > spec.refresh_above_c;
  }
  /// Of the range from idle to the default limit.
  [[nodiscard]] double power_share() const;
  /// The share of the healthy bandwidth that faster refresh leaves.
  [[nodiscard]] double bandwidth_share(const ThermalSpec& spec) const;

 private:
  int power_steps_ = 0;
  int refresh_doublings_ = 0;
};

}  // namespace racksim
