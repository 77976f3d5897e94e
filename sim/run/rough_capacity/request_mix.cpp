#include "sim/run/rough_capacity/request_mix.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

constexpr double sample_size = 16'384;

void draw(const SourceSpec& source, std::size_t count, std::vector<Lengths>& sample) {
  RandomStream stream{1, "lengths." + source.name};
  const auto length = [&](std::uint32_t traced, const Distribution& given, double more) {
    constexpr double beyond_any_context = 1e15;
    return std::llround(
        std::clamp((traced > 0 ? traced : given.draw(stream)) + more, 1.0, beyond_any_context));
  };
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  const double shared = mean_shared_tokens(source);
  for (std::size_t i = 0; i < count; ++i) {
    TraceRow row;
    if (replay != nullptr) {
      // One from each stretch of the trace, at random within it, since rows may alternate between kinds.
      const std::size_t rows = replay->last - replay->first;
      row = replay->trace->rows[replay->first + (i * rows + stream.below(rows)) / count];
    }
    sample.push_back({length(row.input_tokens, source.input_tokens, shared),
                      length(row.output_tokens, source.output_tokens, 0)});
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

std::vector<Lengths> RequestMix::sample() const {
  double total = 0;
  for (const Part& part : parts_) total += part.weight;
  std::vector<Lengths> sample;
  if (!std::isnormal(total)) return sample;
  for (const Part& part : parts_)
    draw(*part.source, static_cast<std::size_t>(std::round(part.weight / total * sample_size)), sample);
  return sample;
}

}  // namespace racksim
