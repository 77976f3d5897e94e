#include "sim/core/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace racksim {

Distribution Distribution::empirical(std::vector<double> values, std::vector<double> weights) {
  Distribution made{Kind::empirical, 0, 0};
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  made.values_ = std::move(values);
  made.cumulative_weights_ = std::move(weights);
  return made;
}

Distribution Distribution::bounded(double least, double most) const {
  Distribution made = *this;
  made.least_ = std::max(least_, least);
  made.most_ = std::min(most_, most);
  return made;
}

bool Distribution::reaches_bounds() const {
  constexpr int hits_needed = 20;
  constexpr int tries = 1000 * hits_needed;
  RandomStream stream{0, "bounds"};
  int hits = 0;
  for (int i = 0; i < tries && hits < hits_needed; ++i) hits += allows(draw_once(stream)) ? 1 : 0;
  return hits == hits_needed;
}

double Distribution::rough_mean() const {
  if (is_constant()) return first_;
  constexpr int samples = 10'000;
  RandomStream stream{0, "mean"};
  double sum = 0;
  for (int i = 0; i < samples; ++i) sum += draw(stream);
  return sum / samples;
}

void Distribution::draw_many(RandomStream& stream, std::span<double> values) const {
  if (kind_ != Kind::normal) {
    for (double& value : values) value = draw(stream);
    return;
  }
  while (!values.empty()) {
    stream.normals(values);
    std::size_t kept = 0;
    for (const double normal : values) {
      const double value = values[kept] = first_ + second_ * normal;
      kept += allows(value) ? 1U : 0U;
    }
    values = values.subspan(kept);
  }
}

double Distribution::draw_within_bounds(RandomStream& stream) const {
  while (true) {
    const double value = draw_once(stream);
    if (allows(value)) return value;
  }
}

double Distribution::draw_once(RandomStream& stream) const {
  switch (kind_) {
    case Kind::constant:
      break;
    case Kind::exponential:
      return first_ * stream.exponential();
    case Kind::uniform:
      return first_ + second_ * stream.uniform();
    case Kind::lognormal:
      return first_ * std::exp(second_ * stream.normal());
    case Kind::normal:
      return first_ + second_ * stream.normal();
    case Kind::gamma:
      return first_ * stream.gamma(second_);
    case Kind::pareto:
      return first_ * std::exp(stream.exponential() / second_);
    case Kind::empirical: {
      const auto chosen =
          std::ranges::lower_bound(cumulative_weights_, stream.uniform() * cumulative_weights_.back());
      return values_[static_cast<std::size_t>(chosen - cumulative_weights_.begin())];
    }
  }
  return first_;
}

}  // namespace racksim
