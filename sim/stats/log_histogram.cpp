#include "sim/stats/log_histogram.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace racksim {

void LogHistogram::allocate(std::unique_ptr<Octave>& octave) { octave = std::make_unique<Octave>(); }

void LogHistogram::add_causes(double value, const CauseSeconds& causes) {
  std::vector<CauseSeconds>& sums = octaves_[octave_of(value)]->causes;
  if (sums.empty()) sums.resize(octave_size);
  add_scaled(sums[bucket_of(value)], causes);
}

void LogHistogram::add(SampleRamp ramp) {
  while (ramp.begin < ramp.end) {
    const std::uint64_t run = run_in_bucket(ramp);
    const double value = ramp.at(ramp.begin);
    put(value, run * ramp.weight, (ramp.at(ramp.begin + run - 1) - value) / 2);
    ramp.begin += run;
  }
}

// How many of the ramp's next values share a bucket. Too few is harmless: the rest follow in another run.
std::uint64_t LogHistogram::run_in_bucket(const SampleRamp& ramp) {
  const double value = ramp.at(ramp.begin);
  const auto stays = [&](std::uint64_t run) { return key(ramp.at(ramp.begin + run - 1)) == key(value); };
  const std::uint64_t left = ramp.end - ramp.begin;
  if (stays(left)) return left;
  const double steps = ((ramp.step > 0 ? upper_edge(value) : lower_edge(value)) - value) / ramp.step;
  std::uint64_t run = 1 + static_cast<std::uint64_t>(std::min(steps, real(left - 1)));
  while (!stays(run)) run /= 2;  // Rounding can carry the last value over the edge.
  return run;
}

Ranking LogHistogram::ranking() const {
  Ranking ranking;
  for (const auto& octave : octaves_) {
    if (octave == nullptr) continue;
    for (const Bucket& bucket : octave->buckets) {
      if (bucket.count == 0) continue;
      const double mean = bucket.first + bucket.excess / real(bucket.count);
      const double highest = edge_before(key(bucket.first) + 1);
      ranking.append(std::clamp(mean, lower_edge(bucket.first), highest), bucket.count);
    }
  }
  return ranking;
}

bool LogHistogram::is_single_value(double value) const {
  return octaves_[octave_of(value)]->buckets[bucket_of(value)].excess == 0;
}

CauseSeconds LogHistogram::tail(std::uint64_t count) const {
  CauseSeconds sum{};
  std::uint64_t taken = 0;
  for (const auto& octave : std::views::reverse(octaves_)) {
    if (octave == nullptr) continue;
    for (std::size_t i = octave_size; i > 0 && taken < count; --i) {
      const Bucket& bucket = octave->buckets[i - 1];
      if (bucket.count == 0) continue;
      const std::uint64_t part = bucket.excess == 0 ? bucket.count : std::min(bucket.count, count - taken);
      add_scaled(sum, octave->causes[i - 1], real(part) / real(bucket.count));
      taken += part;
    }
  }
  for (double& part : sum) part /= real(taken);
  return sum;
}

}  // namespace racksim
