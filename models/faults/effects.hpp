// The effect of each kind of fault, made from its settings. sim/input/faults has the kinds' keys.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "models/faults/damage.hpp"

namespace racksim {

MakeFaultEffect link_down_effect();
/// By entry of `Topology::links`. Each occurrence supplies the spans.
MakeFaultEffect link_degrade_effect(const std::map<std::size_t, LinkChange>& changes);

/// Each time, the links lose their signal for `down_s`, retrain, and then work for `up_s`.
struct FlapTimes {
  Distribution up_s;
  Distribution down_s;
  double retrain_s = 0;
};
MakeFaultEffect link_flap_effect(const FlapTimes& times);

/// The node is lost with all its links and the replicas that run on it.
MakeFaultEffect node_down_effect();
MakeFaultEffect straggler_effect(double factor);

/// Short spells at `factor` of a host's speed, as under garbage collection or a noisy neighbour.
struct JitterSpec {
  double rate = 1;
  Distribution length_s;
  double factor = 0;
};
MakeFaultEffect host_jitter_effect(const JitterSpec& jitter);

struct EccSpec {
  double rate = 0;
  Distribution stall_s;
  std::int64_t drain_after = 0;  ///< 0 for never.
  bool migrates = false;         ///< In that drain.
  double uncorrected_rate = 0;
  Duration reset;
};
MakeFaultEffect ecc_errors_effect(const EccSpec& ecc);

MakeFaultEffect drain_effect(bool migrates);

struct RollSpec {
  bool migrates = false;
  std::int64_t at_a_time = 1;
  Duration out_for;
};
MakeFaultEffect rolling_drain_effect(const RollSpec& roll);

/// A blocked cold plate or a failed fan: the cooler's resistance rises, and a hot device throttles.
MakeFaultEffect cooling_loss_effect(double factor);
MakeFaultEffect device_cap_effect(double watts);
MakeFaultEffect rack_cap_effect(const std::set<std::uint32_t>& racks, double watts);

}  // namespace racksim
