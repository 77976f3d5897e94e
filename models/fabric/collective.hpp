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
  [[nodiscard]] CollectiveTime time(Bytes bytes) const {
    CollectiveTime best;
    for (const Line& line : lines_) {
      const CollectiveTime time{line.latency_s, line.seconds_per_byte * bytes.value};
      if (&line == lines_.data() || time.latency_s + time.burst_s < best.latency_s + best.burst_s)
        best = time;
    }
    return best;
  }

  /// The flows of the algorithm that large buffers use, for `Fabric::add_demand`.
  [[nodiscard]] const std::vector<Leg>& legs() const { return legs_; }

 private:
  /// An algorithm's time, which is linear in the size.
  struct Line {
    double latency_s = 0;
    double seconds_per_byte = 0;
  };

  /// Adds an algorithm to choose from. The shares of its legs cover all its phases.
  void consider(Fabric& fabric, int phases, std::vector<Leg> legs);

  std::vector<Line> lines_;
  std::vector<Leg> legs_;
};

}  // namespace racksim
