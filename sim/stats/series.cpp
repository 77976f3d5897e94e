#include "sim/stats/series.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/core/error.hpp"
#include "sim/stats/mean_interval.hpp"

namespace racksim {
namespace {

double checked(double value) {
  ensure(value >= 0 && value <= std::numeric_limits<double>::max(), "a sample is finite and not negative");
  return std::abs(value);  // The sign bit of -0 would name a bucket above every other.
}

void check_fraction(double fraction) { ensure(fraction >= 0 && fraction <= 1, "a fraction is from 0 to 1"); }

}  // namespace

void Series::admit(double largest, std::uint64_t count, bool with_causes) {
  ensure(count_ == 0 || with_causes == with_causes_, "all samples of a series have causes, or none");
  with_causes_ = with_causes;
  count_ += count;
  max_ = std::max(max_, largest);
  if (!histogram_ && count_ > ExactSamples::limit) move_to_histogram();
}

void Series::expect(std::uint64_t most_samples, double tail_fraction) {
  check_fraction(tail_fraction);
  most_samples_ = most_samples;
  least_tail_fraction_ = tail_fraction;
  tail_floor_ = {tail_fraction, most_samples};
}

// These three are rare, and would crowd the code of `add_sample` if they were inlined beside it.
[[gnu::noinline]] void Series::add(double value, const CauseSeconds& causes) {
  value = checked(value);
  add_sample(value, 1, true);
  if (histogram_) {
    histogram_->add_causes(value, causes);
  } else {
    exact_.add_causes(value, causes);
  }
  const double floor_before = tail_floor_.value();
  tail_floor_.add(value);
  if (tail_floor_.value() > floor_before) exact_.forget_causes_below(tail_floor_.value());
}

[[gnu::noinline]] void Series::add_any_sample(double value, std::uint64_t weight, bool with_causes) {
  const Sample sample{checked(value), weight};
  admit(sample.value, weight, with_causes);
  if (histogram_) {
    histogram_->add(sample);
  } else {
    exact_.add(sample);
  }
}

[[gnu::noinline]] void Series::add_ramp(double first, double step, std::uint64_t count,
                                        std::uint64_t weight) {
  if (count == 0 || weight == 0) return;
  const SampleRamp ramp{checked(first), step, 0, count, weight};
  admit(std::max(ramp.first, checked(ramp.at(count - 1))), count * weight, false);
  if (histogram_) {
    histogram_->add(ramp);
  } else {
    for (std::uint64_t i = 0; i < count; ++i) exact_.add({ramp.at(i), weight});
  }
}

void Series::move_to_histogram() {
  BatchedHistogram& histogram = histogram_.emplace(ExactSamples::limit);
  for (std::size_t index = 0; index < exact_.size(); ++index) histogram.add(exact_[index]);
  for (const auto& [value, causes] : exact_.explained()) histogram.add_causes(value, causes);
  exact_ = {};
}

const Ranking& Series::ranking() const {
  if (ranking_.count() != count_) ranking_ = histogram_ ? histogram_->whole().ranking() : exact_.ranking();
  return ranking_;
}

std::optional<double> Series::mean() const {
  if (count_ == 0) return std::nullopt;
  return ranking().mean();
}

std::optional<double> Series::max() const {
  if (count_ == 0) return std::nullopt;
  return max_;
}

std::optional<double> Series::quantile(double fraction) const {
  check_fraction(fraction);
  if (count_ == 0) return std::nullopt;
  return fraction == 1 ? max_ : ranking().quantile(fraction);
}

std::optional<CauseSeconds> Series::tail(double fraction) const {
  check_fraction(fraction);
  ensure(fraction >= least_tail_fraction_ && count_ <= most_samples_, "a series has the causes of its tail");
  if (!with_causes_) return std::nullopt;
  if (!histogram_) return exact_.tail(ranking().quantile(fraction));
  const auto first_rank = static_cast<std::uint64_t>(std::ceil(ranking().position(fraction)));
  return histogram_->whole().tail(count_ - first_rank);
}

std::optional<Interval> Series::interval(double fraction, double lifetimes) const {
  check_fraction(fraction);
  if (count_ == 0) return std::nullopt;
  const std::optional<double> margin = fraction_margin(fraction, [this](double at) { return tally_at(at); });
  if (!margin) return std::nullopt;
  const Interval by_batches =
      histogram_ ? widened_to_buckets(fraction - *margin, fraction + *margin)
                 : Interval{ranking().quantile(fraction - *margin), ranking().quantile(fraction + *margin)};
  // Requests that share a batch rise and fall together, so short batches are not independent.
  constexpr double lifetimes_in_a_section = 15;
  constexpr double fewest_sections = 3;
  constexpr double most_sections = 8;
  const double sections = std::max(fewest_sections, lifetimes / lifetimes_in_a_section);
  if (sections >= most_sections) return by_batches;
  const double estimate = ranking().quantile(fraction);
  const double wider = section_margin(fraction, static_cast<std::size_t>(sections));
  return Interval{std::clamp(estimate - wider, 0.0, by_batches.low),
                  std::max(by_batches.high, estimate + wider)};
}

double Series::section_margin(double fraction, std::size_t sections) const {
  constexpr int bisections = 14;
  const auto share_in = [&](std::size_t section, double at) {
    const std::vector<BatchTally> batches = tally_at(at);
    double size = 0;
    double at_most = 0;
    // The last batch may be a short one, so it does not count in dividing them.
    for (std::size_t batch = 0; batch < batches.size(); ++batch) {
      if (std::min(sections - 1, batch * sections / (batches.size() - 1)) != section) continue;
      size += real(batches[batch].size);
      at_most += real(batches[batch].at_most);
    }
    return at_most / size;
  };
  double squares = 0;
  for (std::size_t section = 0; section < sections; ++section) {
    double low = 0;
    double high = 1;
    for (int done = 0; done < bisections; ++done)
      (share_in(section, (low + high) / 2) < fraction ? low : high) = (low + high) / 2;
    squares += std::pow(ranking().quantile(high) - ranking().quantile(fraction), 2);
  }
  const auto count = real(sections);
  return student_t(0.95, count - 1) * std::sqrt(squares / (count - 1) / count);
}

std::vector<BatchTally> Series::tally_at(double fraction) const {
  const double value = ranking().at_rank(static_cast<std::uint64_t>(ranking().position(fraction)));
  return histogram_ ? histogram_->tally(value, ranking()) : exact_.tally(value, batch_size_for(count_));
}

// A value may lie anywhere in its bucket, so an interval that ended at buckets' means could claim too much.
Interval Series::widened_to_buckets(double low_fraction, double high_fraction) const {
  const LogHistogram& whole = histogram_->whole();
  const double low = ranking().at_rank(static_cast<std::uint64_t>(ranking().position(low_fraction)));
  const double high = ranking().at_rank(static_cast<std::uint64_t>(ranking().position(high_fraction)) + 1);
  return {whole.is_single_value(low) ? low : LogHistogram::lower_edge(low),
          whole.is_single_value(high) ? high : std::min(max_, LogHistogram::upper_edge(high))};
}

}  // namespace racksim
