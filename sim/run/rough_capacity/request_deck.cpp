#include "sim/run/rough_capacity/request_deck.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace racksim {
namespace {

/// From 0 up to 1, and evenly spread over any run of indices.
double point(std::int64_t index, double irrational) {
  const double turns = 0.5 + real(index) * irrational;
  return turns - std::floor(turns);
}

}  // namespace

RequestDeck::RequestDeck(std::vector<Lengths> sample) : sample_{std::move(sample)} {
  std::ranges::sort(sample_, {}, [](const Lengths& each) { return std::pair{each.output, each.input}; });
  // Like answers are in order of their prompts, so that those are dealt evenly too.
  const auto band = static_cast<std::ptrdiff_t>(std::sqrt(sample_.size()));
  for (auto first = sample_.begin(); sample_.end() - first >= band; first += band)
    std::ranges::sort(first, first + band, {},
                      [](const Lengths& each) { return std::pair{each.input, each.output}; });
  double decoded = 0;
  for (const Lengths& each : sample_) {
    decoded_.push_back(decoded += real(each.output - 1));
    mean_input_ += real(each.input) / real(sample_.size());
  }
}

Lengths RequestDeck::arriving(std::int64_t index) const {
  return sample_.at(static_cast<std::size_t>(point(index, std::numbers::phi) * real(sample_.size())));
}

RequestDeck::UnderWay RequestDeck::under_way(std::int64_t index) const {
  const auto found = std::ranges::upper_bound(decoded_, point(index, std::numbers::phi) * decoded_.back());
  const Lengths lengths = sample_.at(static_cast<std::size_t>(found - decoded_.begin()));
  const double done = point(index, std::numbers::sqrt2) * real(lengths.output - 1);
  return {lengths, 1 + static_cast<std::int64_t>(done)};
}

double RequestDeck::output_cv() const {
  const double mean = mean_decoded() + 1;
  double squares = 0;
  for (const Lengths& each : sample_) squares += std::pow(real(each.output) - mean, 2);
  return std::sqrt(squares / real(sample_.size())) / mean;
}

}  // namespace racksim
