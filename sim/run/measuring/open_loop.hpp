// What an open loop makes of the model's error. The error bands were measured on closed loops, whose clients
// slow down with the system. Open arrivals do not, so a system that is slower is also nearer to its capacity:
//
//   stretch = (1 - load) / (1 - load / throughput error), and past capacity a backlog grows for the whole
//   run.
#pragma once

#include <algorithm>

namespace racksim {

class Fabric;
struct RunResult;
struct Scenario;

/// Loads are offered over rough capacity. `speed` is the real system's throughput over the model's.
struct OpenLoop {
  double prefill_load = 0;
  double decode_load = 0;
  double step_at_capacity = 1;  ///< Over the mean step.
  double backlog_span_s = 0;    ///< Zero if admission or timeouts would bound a backlog.

  [[nodiscard]] bool overloads(double speed) const { return std::max(prefill_load, decode_load) >= speed; }
  /// Much of a TTFT is no wait, so a faster system shrinks it no further.
  [[nodiscard]] double stretched_ttft(double value, double speed) const {
    return value * std::max(1.0, stretch(prefill_load, speed));
  }
  /// Of TPOT or ITL, which grow only until the batch is full.
  [[nodiscard]] double stretched_step(double value, double mean, double speed) const {
    const double when_full = std::max(value, mean * step_at_capacity);
    return decode_load >= speed ? when_full : std::min(value * stretch(decode_load, speed), when_full);
  }
  [[nodiscard]] double backlog_s(double speed, double percentile) const {
    return std::max(0.0, std::max(prefill_load, decode_load) / speed - 1) * backlog_span_s * percentile;
  }

 private:
  static double stretch(double load, double speed) {
    // A run is too short for the queue of a load that is nearer to capacity.
    constexpr double fullest = 0.95;
    load = std::min(load, fullest * std::min(1.0, speed));
    return (1 - load) / (1 - load / speed);
  }
};

/// To each open workload that has a band and is not overloaded. `fabric` is only read.
void add_open_loops(const Scenario& scenario, Fabric& fabric, RunResult& result);

}  // namespace racksim
