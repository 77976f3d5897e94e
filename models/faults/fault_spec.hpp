// A fault as read from a scenario: where and when it occurs, and how to make the effect of its kind.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/hardware/topology.hpp"
#include "sim/core/distribution.hpp"
#include "sim/core/error.hpp"

namespace racksim {

class FaultEffect;
struct FaultParts;
struct FaultSpec;

/// `count` of the parallel links of one entry of `Topology::links`, from the one numbered `first`.
struct LinkSpan {
  std::size_t link = 0;
  int first = 0;
  int count = 1;
};

/// Each node or link by itself is healthy for a draw of `healthy_s`, then faulty for a draw of `repair_s`.
struct RandomTiming {
  Distribution healthy_s;
  std::optional<Distribution> repair_s;  ///< Without it, never repaired.
};

enum class FaultNature : std::uint8_t {
  events,     ///< It has a course of its own, such as errors that add up to a reset.
  condition,  ///< The hardware behaves alike from its beginning to its end.
};

using MakeFaultEffect = std::function<std::unique_ptr<FaultEffect>(const FaultSpec&, const FaultParts&)>;

struct FaultSpec {
  std::string name;
  std::string kind;
  Origin origin;
  Instant start;
  Instant end = Instant::never();
  std::optional<RandomTiming> random;  ///< Occurrences then begin between `start` and `end`.
  std::vector<NodeId> nodes;
  std::vector<LinkSpan> links;
  Duration own_wait;  ///< How long it can keep a replica out and then give it back, though it goes on.
  MakeFaultEffect make_effect;  ///< Called once for each run, when the rack is assembled.
  FaultNature nature = FaultNature::events;

  /// Whether it is simply how the system is, throughout the run.
  [[nodiscard]] bool is_standing() const {
    return nature == FaultNature::condition && !random && start == Instant{} && end == Instant::never();
  }
};

}  // namespace racksim
