// Every sample of a short series, in the order it came.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/stats/batch_means.hpp"
#include "sim/stats/ranking.hpp"
#include "sim/stats/sample.hpp"

namespace racksim {

class ExactSamples {
 public:
  /// The most samples that are kept, counting weights.
  static constexpr std::uint64_t limit = 200'000;

  struct Explained {
    double value = 0;
    CauseSeconds causes{};
  };

  void add(Sample sample) {
    if (sample.weight != 1 || !weights_.empty()) [[unlikely]] {
      weights_.resize(values_.size(), 1);
      append(weights_, sample.weight);
    }
    append(values_, sample.value);
  }
  /// Of a sample that has been added.
  void add_causes(double value, const CauseSeconds& causes) { append(explained_, Explained{value, causes}); }
  void forget_causes_below(double least);

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] Sample operator[](std::size_t index) const {
    return {values_[index], weights_.empty() ? 1 : weights_[index]};
  }
  [[nodiscard]] std::span<const Explained> explained() const { return explained_; }

  [[nodiscard]] Ranking ranking() const;
  [[nodiscard]] std::vector<BatchTally> tally(double value, std::uint64_t batch_size) const;
  /// The mean causes of the samples at or above `least`, of which there must be some, all explained.
  [[nodiscard]] CauseSeconds tail(double least) const;

 private:
  template <class Item>
  static void append(std::vector<Item>& items, const Item& item) {
    // Reserved pages cost nothing until they are written, whereas doubling would touch twice the memory.
    constexpr std::size_t long_series = 4096;
    if (items.size() == long_series) items.reserve(limit);
    items.push_back(item);
  }

  std::vector<double> values_;
  std::vector<std::uint64_t> weights_;  ///< Empty while all are 1.
  std::vector<Explained> explained_;
};

}  // namespace racksim
