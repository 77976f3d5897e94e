#include "sim/run/rough_capacity/request_mix.hpp"

#include <algorithm>
#include <cmath>

#include "models/workload/rough_load.hpp"
#include "sim/core/mapped.hpp"

namespace racksim {
namespace {

constexpr double sample_size = 16'384;

void draw(const SourceSpec& source, std::size_t count, std::vector<Lengths>& sample) {
  RandomStream stream{1, "lengths." + source.name};
  if (source.has_sessions()) {
    const auto turns = session_lengths(source);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [input, output] = turns[stream.below(turns.size())];
      sample.push_back({input, output});
    }
    return;
  }
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  const std::int64_t shared = std::llround(mean_shared_tokens(source));
  for (std::size_t i = 0; i < count; ++i) {
    TraceRow row;
    if (replay != nullptr) {
      // One from each stretch of the trace, at random within it, since rows may alternate between kinds.
      const std::size_t rows = replay->last - replay->first;
      row = replay->trace->rows[replay->first + (i * rows + stream.below(rows)) / count];
    }
    const auto [input, output] = draw_lengths(source, row, stream, stream);
    sample.push_back({std::max<std::int64_t>(1, input + shared), std::max<std::int64_t>(1, output)});
  }
}

}  // namespace

RequestMix::RequestMix(const Scenario& scenario, std::size_t deployment) {
  const std::size_t entry = deployment - (scenario.deployments[deployment].role == Role::decode ? 1 : 0);
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (workload.target != entry) continue;
    std::optional<double> rate = mean_rate(workload.source.arrivals);
    if (rate) *rate *= turns_per_arrival(workload.source);
    parts_.push_back({&workload.source, rate.value_or(1)});
    rate_ = rate_ && rate ? std::optional{*rate_ + *rate} : std::nullopt;
  }
}

std::vector<Lengths> RequestMix::sample(double effort) const {
  const double total = summed(parts_, &Part::weight);
  std::vector<Lengths> sample;
  if (!std::isnormal(total)) return sample;
  for (const Part& part : parts_)
    draw(*part.source, static_cast<std::size_t>(std::round(part.weight / total * sample_size * effort)),
         sample);
  return sample;
}

double RequestMix::shared_tokens() const {
  const double total = summed(parts_, &Part::weight);
  return summed(parts_,
                [&](const Part& part) { return part.weight / total * mean_shared_tokens(*part.source); });
}

}  // namespace racksim
