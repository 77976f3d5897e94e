#include "sim/stats/exact_samples.hpp"

#include <algorithm>
#include <utility>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace racksim {

void ExactSamples::forget_causes_below(double least) {
  std::erase_if(explained_, [&](const Explained& sample) { return sample.value < least; });
}

// Random values defeat branch prediction, so this sort is faster than std::sort.
Ranking ExactSamples::ranking() const {
  Ranking ranking;
  ranking.reserve(size());
  if (weights_.empty()) {
    std::vector<double> sorted = values_;
    boost::sort::pdqsort_branchless(sorted.begin(), sorted.end());
    for (const double value : sorted) ranking.append(value, 1);
    return ranking;
  }
  std::vector<Sample> sorted(size());
  for (std::size_t index = 0; index < size(); ++index) sorted[index] = (*this)[index];
  boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                  [](const Sample& a, const Sample& b) { return a.value < b.value; });
  for (const Sample& sample : sorted) ranking.append(sample.value, sample.weight);
  return ranking;
}

std::vector<BatchTally> ExactSamples::tally(double value, std::uint64_t batch_size) const {
  std::vector<BatchTally> batches;
  BatchTally batch;
  for (std::size_t index = 0; index < size(); ++index) {
    for (Sample sample = (*this)[index]; sample.weight > 0;) {
      const std::uint64_t taken = std::min(sample.weight, batch_size - batch.size);
      sample.weight -= taken;
      batch.size += taken;
      batch.below += taken * static_cast<std::uint64_t>(sample.value < value);
      batch.at_most += taken * static_cast<std::uint64_t>(sample.value <= value);
      if (batch.size == batch_size) batches.push_back(std::exchange(batch, {}));
    }
  }
  if (batch.size > 0) batches.push_back(batch);
  return batches;
}

CauseSeconds ExactSamples::tail(double least) const {
  CauseSeconds sum{};
  double count = 0;
  for (const auto& [value, causes] : explained_) {
    if (value < least) continue;
    add_scaled(sum, causes);
    ++count;
  }
  for (double& part : sum) part /= count;
  return sum;
}

}  // namespace racksim
