// A collective among fixed ranks: phases x (latency + bytes on the worst link / its bandwidth), by whichever
// algorithm is fastest for the size. Times are for free, healthy links; a standing demand adds the rest.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "models/fabric/fabric.hpp"

namespace racksim {

struct CollectiveTime {
  double latency_s = 0;  ///< Does not depend on the links' load.
  double burst_s = 0;    ///< Moving bytes.
  double crossings = 0;  ///< How many times data crosses the fabric, one after another.
};

enum class CollectiveOp : std::uint8_t { all_reduce, all_gather, reduce_scatter, all_to_all, broadcast };
inline constexpr std::array<std::string_view, 5> collective_op_names{
    "all_reduce", "all_gather", "reduce_scatter", "all_to_all", "broadcast"};

struct CollectiveOptions {
  double skew = 1;  ///< All-to-all: what the busiest rank receives over the mean.
  /// The launch cost of an engine's own kernel, which is used within one scale-up domain where it is faster.
  std::optional<double> own_kernel_s;
};

/// Part of one collective as real flows: the legs run together, and the next stage starts `latency_s` after
/// the last is delivered. A leg's `share` is here its bytes.
struct CollectiveStage {
  std::vector<Leg> legs;
  double latency_s = 0;
};

class Collective {
 public:
  /// Uses the topology's library, or the ideal one if it has none.
  static Collective plan(Fabric& fabric, const Topology& topology, CollectiveOp op,
                         std::span<const NodeId> ranks, const CollectiveOptions& options = {});
  /// Sent alone on healthy links, they take `time(bytes)`.
  [[nodiscard]] std::vector<CollectiveStage> stages(Bytes bytes) const;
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
