#include "sim/input/values/distribution_reader.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

class DistributionReader {
 public:
  DistributionReader(const Field& field, const Parameter& parameter)
      : map_{field, distribution_family()},
        // Only the draws of a count are whole; its mean need not be.
        dimension_{parameter.dimension == Dimension::count ? Dimension::number : parameter.dimension} {}

  Distribution read() {
    const double least = map_.has("min") ? size("min", zero_or_more) : 0;
    const double most = map_.has("max") ? size("max") : HUGE_VAL;
    if (most < least) map_.field("max").fail("is below 'min'");
    return unbounded().bounded(least, most);
  }

 private:
  double size(std::string_view name, const Bounds& bounds = positive) {
    return map_.field(name).number(dimension_, bounds);
  }

  Distribution unbounded() {
    const std::string_view kind = map_.variant();
    if (kind == "exponential") return Distribution::exponential(size("mean"));
    if (kind == "uniform") return Distribution::uniform(size("min", zero_or_more), size("max"));
    if (kind == "lognormal") return Distribution::lognormal(size("median"), map_.number("sigma"));
    if (kind == "normal") return Distribution::normal(size("mean"), size("stddev", zero_or_more));
    if (kind == "gamma") return Distribution::gamma(size("mean"), map_.number("cv"));
    if (kind == "pareto") return Distribution::pareto(size("min"), map_.number("shape"));
    return empirical();
  }

  Distribution empirical() {
    std::vector<double> values;
    for (const Field& item : map_.field("values").items())
      values.push_back(item.number(dimension_, zero_or_more));
    if (!map_.has("weights")) return Distribution::empirical(values, std::vector<double>(values.size(), 1));
    const Field listed = map_.field("weights");
    std::vector<double> weights;
    for (const Field& item : listed.items())
      weights.push_back(item.number(Dimension::number, {0, true, 1e15}));
    if (weights.size() != values.size()) listed.fail("needs one weight for each of 'values'");
    if (std::ranges::max(weights) == 0) listed.fail("needs a weight above 0");
    return Distribution::empirical(values, weights);
  }

  MapReader map_;
  Dimension dimension_;
};

}  // namespace

Distribution read_distribution(const Field& field, const Parameter& parameter) {
  if (!field.node->is_map())
    return Distribution::constant(field.number(parameter.dimension, parameter.bounds));
  const Bounds& bounds = parameter.bounds;
  const double rounding = parameter.dimension == Dimension::count ? 0.5 : 0;
  const double least =
      bounds.least_allowed ? bounds.least - rounding : std::nextafter(bounds.least, HUGE_VAL);
  Distribution distribution = DistributionReader{field, parameter}.read().bounded(least, bounds.most);
  if (!distribution.reaches_bounds()) {
    field.fail(
        "under 0.1% of its draws are usable; move 'min' and 'max' toward its bulk, and keep counts at 1 or "
        "more");
  }
  return distribution;
}

const Family& distribution_family() {
  static const Family family{
      "dist",
      {"distribution",
       "Wherever a size, length or time is drawn, write a constant or `{dist: ...}`. Values marked *nested* "
       "take "
       "the unit of the key that is drawn. Token counts round to the nearest, and a draw that the key does "
       "not "
       "allow (a negative time, or no tokens) is made again.",
       {key::nested("min", no_default, "The least value; a draw below it is made again."),
        key::nested("max", no_default, "The greatest value; a draw above it is made again.")}},
      {{"exponential", "", {key::nested("mean", required, "The mean.")}},
       {"uniform", "Even between `min` and `max`, which are both required."},
       {"lognormal",
        "",
        {key::nested("median", required, "The median."),
         key::quantity("sigma", Dimension::number, {0, true, 10}, required,
                       "The standard deviation of the logarithm.")}},
       {"normal",
        "",
        {key::nested("mean", required, "The mean."),
         key::nested("stddev", required, "The standard deviation.")}},
       {"gamma",
        "",
        {key::nested("mean", required, "The mean."),
         key::quantity("cv", Dimension::number, {0.001, true, 30}, required,
                       "The standard deviation over the mean.")}},
       {"pareto",
        "A power law from `min` up, which is required.",
        {key::quantity("shape", Dimension::number, positive, required,
                       "The tail's exponent; lower is heavier.")}},
       {"empirical",
        "One of a list of values.",
        {key::nested("values", required, "The list of values."),
         key::nested("weights", no_default, "A weight for each value; equal if left out.")}}}};
  return family;
}

}  // namespace racksim
