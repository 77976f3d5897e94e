// How far a quantile of correlated samples can be trusted, by the method of batch means.
//
// The share of n samples that lies below the quantile p has variance p (1 - p) c / n, where the cluster size
// c is 1 for independent samples. The run is cut into 8 to 16 long batches, and c is how much more their
// shares vary than independent samples would make them. It assumes a steady process.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace racksim {

/// How the samples of one batch lie around some value.
struct BatchTally {
  std::uint64_t size = 0;
  std::uint64_t below = 0;
  std::uint64_t at_most = 0;
};

/// The power of two that cuts `count` samples into 8 to 15 whole batches and a remainder.
std::uint64_t batch_size_for(std::uint64_t count);

/// Tallies every batch around the quantile at a fraction.
using TallyAt = std::function<std::vector<BatchTally>(double fraction)>;

/// The true quantile at `fraction` lies, with 95% confidence, between the sample quantiles at `fraction`
/// minus and plus this margin. Absent if that would reach beyond the samples.
std::optional<double> fraction_margin(double fraction, const TallyAt& tally_at);

}  // namespace racksim
