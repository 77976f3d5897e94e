// Deals a sample of lengths in an order in which every stretch is like the whole, so that a short run sees
// long and short requests in their true shares. It steps through the sorted sample by the golden ratio.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/run/rough_capacity/request_mix.hpp"

namespace racksim {

class RequestDeck {
 public:
  /// A request as it is found in a batch, with part of its answer done.
  struct UnderWay {
    Lengths lengths;
    std::int64_t generated = 0;
  };

  /// The sample must not be empty.
  explicit RequestDeck(std::vector<Lengths> sample);

  [[nodiscard]] Lengths arriving(std::int64_t index) const;
  /// Long answers are more often found, in proportion to their length. One of the sample's must exceed a
  /// token.
  [[nodiscard]] UnderWay under_way(std::int64_t index) const;

  [[nodiscard]] double mean_input() const { return mean_input_; }
  /// The tokens of an answer after its first.
  [[nodiscard]] double mean_decoded() const { return decoded_.back() / real(sample_.size()); }
  /// The standard deviation of the answers' lengths over their mean.
  [[nodiscard]] double output_cv() const;

 private:
  std::vector<Lengths> sample_;
  std::vector<double> decoded_;  ///< Summed up to each request.
  double mean_input_ = 0;
};

}  // namespace racksim
