#include "sim/stats/batch_means.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "sim/core/mapped.hpp"
#include "sim/core/units.hpp"

namespace racksim {
namespace {

constexpr std::uint64_t fewest_batches = 8;

/// Student's t at 97.5%, for 1 to 15 degrees of freedom.
constexpr std::array<double, 2 * fewest_batches - 1> student_t_table{
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160, 2.145, 2.131};

double total(const std::vector<BatchTally>& batches, std::uint64_t BatchTally::* field) {
  return real(summed(batches, field));
}

/// The number of batches, with a short last one counting for less than a whole.
double effective_count(const std::vector<BatchTally>& batches) {
  double squares = 0;
  for (const BatchTally& batch : batches) squares += std::pow(real(batch.size), 2);
  return std::pow(total(batches, &BatchTally::size), 2) / squares;
}

double cluster_size(const std::vector<BatchTally>& batches, std::uint64_t BatchTally::* side) {
  const double samples = total(batches, &BatchTally::size);
  const double share = total(batches, side) / samples;
  if (share == 0 || share == 1) return 1;
  double squares = 0;
  for (const BatchTally& batch : batches)
    squares += std::pow(real(batch.*side) - share * real(batch.size), 2);
  const double count = effective_count(batches);
  return squares * count / (count - 1) / (samples * share * (1 - share));
}

/// Samples equal to the quantile may fall on either side of it in another run, so the worse side counts.
double cluster_size(const std::vector<BatchTally>& batches) {
  return std::max(
      {1.0, cluster_size(batches, &BatchTally::below), cluster_size(batches, &BatchTally::at_most)});
}

/// The fraction with four times as many samples beyond it, but no further in than the median.
double toward_median(double fraction) {
  return fraction < 0.5 ? std::min(0.5, 4 * fraction) : std::max(0.5, 1 - 4 * (1 - fraction));
}

}  // namespace

std::uint64_t batch_size_for(std::uint64_t count) {
  return std::bit_floor(std::max<std::uint64_t>(1, count / fewest_batches));
}

std::optional<double> fraction_margin(double fraction, const TallyAt& tally_at) {
  const std::vector<BatchTally> batches = tally_at(fraction);
  if (batches.size() < fewest_batches) return std::nullopt;
  // A run that happened to miss the rare long queues shows both a low quantile and small clusters beyond it.
  // Clusters further in are more numerous, so their size is better known and serves as a floor.
  const double cluster = std::max(cluster_size(batches), cluster_size(tally_at(toward_median(fraction))));
  const double error = std::sqrt(fraction * (1 - fraction) * cluster / total(batches, &BatchTally::size));
  const auto freedom = static_cast<std::size_t>(std::lround(effective_count(batches))) - 1;
  const double margin = student_t_table.at(freedom - 1) * error;
  if (margin >= std::min(fraction, 1 - fraction)) return std::nullopt;
  return margin;
}

}  // namespace racksim
