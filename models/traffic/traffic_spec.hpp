// Load on the fabric that is not a request, as plain checked values.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "models/fabric/collectives/op.hpp"
#include "models/hardware/topology.hpp"
#include "sim/core/distribution.hpp"
#include "sim/core/error.hpp"

namespace racksim {

using NodePair = std::pair<NodeId, NodeId>;

/// Each pair moves `bytes` at the start, and again after each `every` if that is given.
struct RepeatedTransfers {
  Distribution bytes;
  std::optional<Distribution> every;
};

/// Each pair offers a steady rate; what the links cannot carry is not sent.
struct RateStreams {
  Bandwidth rate;
};

struct ListedFlow {
  std::string id;
  Instant start;
  NodePair ends;
  Bytes bytes;
};

/// In order of their starts.
using ListedFlows = std::vector<ListedFlow>;

struct Training {
  std::vector<NodeId> devices;
  Distribution compute;
  Bytes bytes;
  CollectiveOp collective = CollectiveOp::all_reduce;
  double skew = 1;
  double overlap = 0;
  std::optional<std::int64_t> steps;
};

struct TrafficSpec {
  std::string name;
  Origin origin;
  std::vector<NodePair> pairs;  ///< Every pair that it uses.
  Instant start;
  Instant end = Instant::never();  ///< No transfer starts at or after this time.
  std::variant<RepeatedTransfers, RateStreams, ListedFlows, Training> pattern;
  ClassId traffic_class = 0;

  /// Whether it stops when the last request ends.
  [[nodiscard]] bool repeats() const {
    const auto* transfers = std::get_if<RepeatedTransfers>(&pattern);
    return transfers != nullptr ? transfers->every.has_value()
                                : !std::holds_alternative<ListedFlows>(pattern);
  }
  /// Whether it is on throughout the run.
  [[nodiscard]] bool is_standing() const {
    const auto* training = std::get_if<Training>(&pattern);
    return repeats() && start == Instant{} && end == Instant::never() &&
           (training == nullptr || !training->steps);
  }
};

}  // namespace racksim
