#include "sim/study/calibrate/problem.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/values/quantity.hpp"

namespace racksim::calibrate {
namespace {

std::string_view base_unit(Dimension dimension) {
  switch (dimension) {
    case Dimension::time:
      return " s";
    case Dimension::size:
      return " B";
    case Dimension::bandwidth:
      return " B/s";
    case Dimension::flop_rate:
      return " FLOP/s";
    case Dimension::rate:
      return "/s";
    case Dimension::length:
      return " m";
    case Dimension::energy_per_bit:
      return " J/bit";
    default:
      return "";
  }
}

std::string three_digits(double value, Dimension dimension) {
  if (dimension == Dimension::time && value >= 86400) return fmt::format("{:.0f} d", value / 86400);
  if (dimension == Dimension::time && value < 1) return format_seconds(value);
  if (dimension == Dimension::size) return format_bytes(Bytes{value});
  if (dimension == Dimension::bandwidth) return format_bandwidth(Bandwidth{value});
  if (dimension == Dimension::flop_rate) return format_flop_rate(FlopRate{value});
  const bool share = dimension == Dimension::share;
  const double rounded = std::stod(fmt::format("{:.3g}", share ? 100 * value : value));
  return fmt::format("{:g}{}", rounded, share ? "%" : base_unit(dimension));
}

}  // namespace

std::string FitKey::exact_text(double value) const {
  return fmt::format("{}{}", value, base_unit(dimension));
}

std::string FitKey::rounded_text(double value) const {
  // Rounding may cross a bound that has more digits; the next value inward does not.
  for (const double nudge : {1.0, 0.999, 1.001, 0.995, 1.005}) {
    std::string text = three_digits(value * nudge, dimension);
    if (bounds.hold(parse_quantity(text, dimension, {}))) return text;
  }
  return exact_text(value);
}

void add_key(Problem& problem, const std::string& path, const Parameter& declared, const Node& body,
             const CatalogEntry& entry, const Target& target, const FitSettings& settings) {
  if (declared.form != Parameter::Form::quantity || declared.dimension == Dimension::count) return;
  const auto figure = std::ranges::find(entry.figures, target.prefix + path, &Figure::path);
  if (figure != entry.figures.end() && figure->status == "published") return;
  const Node* written = find_path(body, path);
  if (written == nullptr || !written->is_scalar()) return;
  if (std::ranges::count(settings.held, path) > 0) {
    problem.held.push_back(path);
    return;
  }
  const double present = parse_quantity(written->text, declared.dimension, written->origin);
  const bool has_default = declared.fallback != required && declared.fallback != no_default;
  problem.keys.push_back(
      {path, declared.dimension, declared.bounds, present,
       settings.fresh && has_default ? parse_quantity(declared.fallback, declared.dimension, {}) : present,
       target});
}

Node with_values(Node body, const std::vector<FitKey>& keys, const KeyValues& values) {
  for (std::size_t key = 0; key < keys.size(); ++key)
    put_path(body, keys[key].path, Node::scalar(keys[key].exact_text(values[key]), body.origin));
  return body;
}

Observation timed(const Measurement& row) {
  return {"time", row.number("time_us") * 1e-6, row.number_or("weight", 1)};
}

std::size_t choice_in(const Measurement& row, std::string_view column,
                      const std::vector<std::string_view>& choices) {
  Node word = Node::scalar(row.word(column), row.origin);
  return choose({&word, std::string{column}}, choices, "value");
}

}  // namespace racksim::calibrate
