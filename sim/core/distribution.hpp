// A size, length or time that is drawn. A value outside the bounds is drawn again, never clipped.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "sim/core/random.hpp"

namespace racksim {

class Distribution {
 public:
  Distribution() = default;  ///< Always zero.

  static Distribution constant(double value) { return {Kind::constant, value, 0}; }
  static Distribution exponential(double mean) { return {Kind::exponential, mean, 0}; }
  static Distribution uniform(double least, double most) { return {Kind::uniform, least, most - least}; }
  static Distribution lognormal(double median, double sigma) { return {Kind::lognormal, median, sigma}; }
  static Distribution normal(double mean, double stddev) { return {Kind::normal, mean, stddev}; }
  static Distribution gamma(double mean, double cv) { return {Kind::gamma, mean * cv * cv, 1 / (cv * cv)}; }
  static Distribution pareto(double least, double shape) { return {Kind::pareto, least, shape}; }
  /// One weight for each value; they need not sum to 1.
  static Distribution empirical(std::vector<double> values, std::vector<double> weights);

  [[nodiscard]] Distribution bounded(double least, double most) const;

  /// False if so few draws fall within the bounds that drawing again would take for ever.
  [[nodiscard]] bool reaches_bounds() const;

  [[nodiscard]] bool is_constant() const { return kind_ == Kind::constant; }
  double draw(RandomStream& stream) const { return is_constant() ? first_ : draw_within_bounds(stream); }
  /// As so many calls of `draw`.
  void draw_many(RandomStream& stream, std::span<double> values) const;

  /// The mean of a fixed sample, good to a few percent: for rough figures only.
  [[nodiscard]] double rough_mean() const;

 private:
  enum class Kind : std::uint8_t {
    constant,
    exponential,
    uniform,
    lognormal,
    normal,
    gamma,
    pareto,
    empirical
  };

  Distribution(Kind kind, double first, double second) : kind_{kind}, first_{first}, second_{second} {}
  double draw_within_bounds(RandomStream& stream) const;
  double draw_once(RandomStream& stream) const;
  [[nodiscard]] bool allows(double value) const { return least_ <= value && value <= most_; }

  Kind kind_ = Kind::constant;
  double first_ = 0;
  double second_ = 0;
  double least_ = 0;
  double most_ = std::numeric_limits<double>::max();
  std::vector<double> values_;
  std::vector<double> cumulative_weights_;
};

}  // namespace racksim
