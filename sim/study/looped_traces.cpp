#include "sim/study/looped_traces.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "models/workload/rough_load.hpp"
#include "sim/core/mapped.hpp"
#include "sim/run/settling/lasting_load.hpp"

namespace racksim {
namespace {

bool can_loop(const WorkloadSpec& workload) {
  const Trace* trace = workload.source.trace();
  return trace != nullptr && trace->clients == 0 && mean_rate(workload.source.arrivals);
}

/// In whole passes, if the run measures more than the first.
TraceArrivals measured_rows(const SourceSpec& source, Instant warmup_end) {
  TraceArrivals replay = std::get<TraceArrivals>(source.arrivals);
  const double most_rows = std::ceil(real(source.requests.value_or(INT64_MAX)) / turns_per_arrival(source));
  const auto rows = std::views::iota(replay.first, replay.last);
  const double passes =
      std::min({real(replay.repeat), most_rows / real(rows.size()), source.stop.seconds() / pass_s(replay)});
  replay.repeat = static_cast<std::int64_t>(std::ceil(passes));
  if (passes > 1) return replay;
  const auto rows_before = [&](Instant at) {
    const auto is_before = [&](std::size_t row) {
      return replay.trace->seconds_between(rows.front(), row) / replay.speedup < at.seconds();
    };
    return static_cast<std::size_t>(std::ranges::partition_point(rows, is_before) - rows.begin());
  };
  replay.last = replay.first + static_cast<std::size_t>(std::min(most_rows, real(rows_before(source.stop))));
  replay.first = std::min(replay.last, replay.first + rows_before(warmup_end));
  return replay;
}

}  // namespace

bool has_trace_to_loop(const Scenario& scenario) {
  return scenario.measure == Measure::steady && std::ranges::any_of(scenario.workloads, can_loop);
}

LoopedTraces::LoopedTraces(Scenario scenario, Instant at) {
  std::vector<TraceArrivals*> replays;
  for (WorkloadSpec& workload : scenario.workloads) {
    if (!can_loop(workload)) continue;
    const TraceArrivals measured = measured_rows(workload.source, scenario.warmup_end);
    if (measured.first == measured.last) continue;
    replays.push_back(&workload.source.arrivals.emplace<TraceArrivals>(measured));
    round_s_ = std::max(round_s_, pass_s(measured) * real(measured.repeat));
  }
  if (round_s_ == 0) return;
  for (TraceArrivals* replay : replays) replay->period_s = round_s_ / real(replay->repeat);
  endless_ = lasting_load(std::move(scenario), at);
}

double LoopedTraces::requests_in_a_round() const {
  return round_s_ * summed(endless_.value().workloads, [](const WorkloadSpec& workload) {
           return mean_rate(workload.source.arrivals).value_or(0) * turns_per_arrival(workload.source);
         });
}

Scenario LoopedTraces::for_rounds(double rounds) const {
  Scenario scenario = endless_.value();
  const double end_s = scenario.warmup_end.seconds() + rounds * round_s_;
  for (WorkloadSpec& workload : scenario.workloads) {
    SourceSpec& source = workload.source;
    source.requests.reset();
    source.stop = Instant::from_seconds(end_s);
    if (auto* replay = std::get_if<TraceArrivals>(&source.arrivals))
      replay->repeat = static_cast<std::int64_t>(std::ceil(end_s / replay->period_s));
  }
  return scenario;
}

}  // namespace racksim
