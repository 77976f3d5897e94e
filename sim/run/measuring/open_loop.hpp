// What an open loop makes of the model's error. The error bands were measured on closed loops, whose clients
// slow down with the system. Open arrivals do not, so a system that is slower is also nearer to its capacity:
//
//   stretch = (1 - load) / (1 - load / throughput error), and past capacity a backlog grows for the whole
//   run.
#pragma once

#include <algorithm>
#include <cmath>

namespace racksim {

class Fabric;
struct RunResult;
struct Scenario;

/// Loads are offered over rough capacity. `speed` is the real system's throughput over the model's.
struct OpenLoop {
  double prefill_load = 0;
  double decode_load = 0;
  double fullest_batch = 1;   ///< Over the mean batch.
  double backlog_span_s = 0;  ///< Zero if admission or timeouts would bound a backlog.

  [[nodiscard]] bool overloads(double speed) const { return std::max(prefill_load, decode_load) >= speed; }
  [[nodiscard]] double ttft_stretch(double speed) const { return stretch(prefill_load, speed); }
  /// A step grows no further once its batch is full.
  [[nodiscard]] double step_stretch(double speed) const {
    return std::min(stretch(decode_load, speed), std::max(1.0, decode_load * fullest_batch));
  }
  [[nodiscard]] double backlog_s(double speed, double percentile) const {
    return std::max(0.0, std::max(prefill_load, decode_load) / speed - 1) * backlog_span_s * percentile;
  }

 private:
  /// A run is too short for the queue of a load that is nearer to capacity than this.
  static constexpr double least_room = 0.05;

  static double stretch(double load, double speed) {
    return std::max(least_room, 1 - load) / std::max(least_room, 1 - load / speed);
  }
};

/// To each workload that has a band and is not overloaded. `fabric` is only read.
void add_open_loops(const Scenario& scenario, Fabric& fabric, RunResult& result);

}  // namespace racksim
