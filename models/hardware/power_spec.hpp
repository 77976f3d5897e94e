// What an accelerator draws and how it sheds the heat. models/device/power/ has the formulas.
#pragma once

namespace racksim {

struct PowerSpec {
  double limit_w = 0;         ///< The default limit, which compute-bound kernels draw.
  double idle_w = 0;          ///< With its clocks up.
  double memory_bound_w = 0;  ///< The whole device, in memory-bound kernels.
  double arithmetic_w = 0;    ///< What the matrix units would add to that at their peak rate.
  double burst = 1;           ///< The multiple of the allowed draw that a kernel timed alone could ask for.
  double hbm_share_in_memory = 0;   ///< Of the draw above idle, in memory-bound kernels.
  double hbm_share_in_compute = 0;  ///< The same in compute-bound ones.
  double clock_exponent = 1;        ///< The die's draw above idle goes as the clock to this power.
  double memory_clock = 1;  ///< The lowest share of the clock that still fills the memory's bandwidth.

  friend bool operator==(const PowerSpec&, const PowerSpec&) = default;
};

struct ThermalStage {
  double resistance = 0;  ///< Degrees for each watt.
  double time_s = 1;      ///< Resistance times heat capacity.

  friend bool operator==(const ThermalStage&, const ThermalStage&) = default;
};

struct ThermalSpec {
  double coolant_c = 0;
  ThermalStage cooler;
  ThermalStage die;
  ThermalStage hbm;
  double die_limit_c = 0;
  double hbm_limit_c = 0;
  double hysteresis_c = 0;
  double refresh_above_c = 0;  ///< The refresh rate doubles here, and again 10 degrees higher.
  double refresh_share = 0;    ///< Of the memory's time, at the normal rate.

  friend bool operator==(const ThermalSpec&, const ThermalSpec&) = default;
};

}  // namespace racksim
