// A collective among fixed ranks: phases x (latency + bytes on the worst link / its bandwidth), by whichever
// algorithm is fastest for the size. Times are for free, healthy links; a standing demand adds the rest.
#pragma once

#include <span>
#include <vector>

#include "models/fabric/fabric.hpp"

namespace racksim {

struct CollectiveTime {
  double latency_s = 0;  ///< Does not depend on the links' load.
  double burst_s = 0;    ///< Moving bytes.
};

class Collective {
 public:
  /// Every pair of ranks must be connected. One rank costs nothing.
  static Collective all_reduce(Fabric& fabric, std::span<const NodeId> ranks);

  /// `bytes` is the size of each rank's buffer. The sum of the two parts never falls as it grows.
  [[nodiscard]] CollectiveTime time(Bytes bytes) const;

  /// The flows of the algorithm that large buffers use, for `Fabric::add_demand`.
  [[nodiscard]] const std::vector<Leg>& legs() const;
};

}  // namespace racksim
