// A histogram that remembers how it stood at the end of each batch, which is what intervals need. Whenever
// the run doubles, neighbouring batches merge, so memory stays bounded. A batch ends at an exact count, in
// the middle of a weight or a ramp if need be.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/stats/batch_means.hpp"
#include "sim/stats/log_histogram.hpp"

namespace racksim {

class BatchedHistogram {
 public:
  /// At least `expected` samples will be added before it is queried.
  explicit BatchedHistogram(std::uint64_t expected)
      : batch_size_{batch_size_for(expected)}, room_{batch_size_} {}

  void add(Sample sample) {
    if (sample.weight >= room_) [[unlikely]] {
      add_across_batches(sample);
      return;
    }
    whole_.add(sample);
    room_ -= sample.weight;
  }
  void add_causes(double value, const CauseSeconds& causes) { whole_.add_causes(value, causes); }
  void add(SampleRamp ramp);

  [[nodiscard]] const LogHistogram& whole() const { return whole_; }
  /// Samples in the bucket of `value` count as equal to it. `latest` is the ranking of the whole.
  [[nodiscard]] std::vector<BatchTally> tally(double value, const Ranking& latest) const;

 private:
  void add_across_batches(Sample sample);
  void close_batch();

  LogHistogram whole_;
  std::vector<Ranking> batch_ends_;  ///< Each ranks all the samples up to the end of a batch.
  std::uint64_t batch_size_;
  std::uint64_t room_;  ///< Samples that the open batch still takes; never zero.
};

}  // namespace racksim
