#include "sim/input/system/price_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/input/values/quantity.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

/// Empty if it is used.
std::string why_estimate_is_unused(const Topology& topology, const std::string& device) {
  if (topology.usd_per_kwh ||
      std::ranges::any_of(topology.nodes, [](const NodeSpec& node) { return node.usd_per_hour.has_value(); }))
    return "the system has prices of its own, for nodes or for energy";
  const auto is_that = [&](const NodeSpec& node) { return node.device && node.device->name == device; };
  const auto those = std::ranges::count_if(topology.nodes, is_that);
  if (those == 0 || those < std::ranges::count(topology.nodes, NodeKind::accelerator, &NodeSpec::kind))
    return fmt::format("it is for a system whose accelerators are all {}", device);
  return "";
}

}  // namespace

PriceReader::PriceReader(MapReader& system, const std::optional<std::string>& preset, Context& context)
    : system_{&system},
      context_{&context},
      preset_{preset ? context.catalog->entry("systems", *preset, {}) : CatalogEntry{}} {}

void PriceReader::read_node(MapReader& map, NodeSpec& node) const {
  if (map.has("price")) {
    node.usd_per_hour = map.number("price");
    node.price_basis = basis_of(map.field("price"), Dimension::price);
  }
  if (!map.has("purchase_price")) return;
  const double usd = map.number("purchase_price");
  const Field field = map.field("purchase_price");
  if (node.usd_per_hour) field.fail("the node has a 'price' an hour too; remove one, or set it to null");
  if (!system_->has("lifetime")) field.fail("needs system.lifetime to be spread over, such as 5 years");
  constexpr double hours_per_year = 365 * 24;
  node.usd_per_hour = usd / (system_->number("lifetime") * hours_per_year);
  node.price_basis = basis_of(field, Dimension::money);
}

void PriceReader::read_system(Topology& topology) const {
  // It is checked even if nothing is bought.
  system_->number_if_given("lifetime");
  topology.pue = system_->number("pue");
  topology.usd_per_kwh = system_->number_if_given("energy_price");
  if (topology.usd_per_kwh)
    topology.energy_price_basis = basis_of(system_->field("energy_price"), Dimension::energy_price);
  if (system_->has("price_estimate")) read_estimate(system_->field("price_estimate"), topology);
}

PriceBasis PriceReader::basis_of(const Field& price, Dimension dimension) const {
  const std::string path = price.path.substr(price.path.find('.') + 1);
  const auto figure = std::ranges::find(preset_.figures, path, &Figure::path);
  if (figure == preset_.figures.end() || figure->value() != price.text()) return {};
  PriceBasis basis{.estimated = figure->status == "estimated"};
  const auto amount = [&](const std::string& text) {
    return parse_quantity(text, dimension, figure->node.origin);
  };
  if (const double value = amount(figure->value()); value > 0 && !figure->range.empty()) {
    basis.low = amount(figure->range.front()) / value;
    basis.high = amount(figure->range.back()) / value;
  }
  return basis;
}

void PriceReader::read_estimate(const Field& field, Topology& topology) const {
  MapReader map{field, price_estimate_section()};
  const Field device = map.field("device");
  const std::string why = why_estimate_is_unused(
      topology, context_->catalog->known_name("devices", device.text(), device.origin()));
  const double usd_per_hour = map.number("per_device");
  if (!why.empty()) {
    // A resolved scenario spells out its preset's, which is no more the user's for that.
    if (const Node* usual = preset_.body.find("price_estimate");
        usual == nullptr || !same_values(*usual, *field.node))
      context_->warn(field.origin(), "has no effect, since " + why);
    return;
  }
  PriceBasis basis = basis_of(map.field("per_device"), Dimension::price);
  basis.estimated = true;
  topology.all_in_prices = true;
  for (NodeSpec& node : topology.nodes) {
    if (node.kind == NodeKind::memory) continue;
    node.usd_per_hour = node.device ? usd_per_hour : 0;
    node.price_basis = basis;
  }
}

const Section& price_estimate_section() {
  static const Section section{
      "system.price_estimate",
      "An [all-in price](cost.md#the-presets-estimates), as most presets have. It is not used if a node or "
      "energy has a price.",
      {key::text("device", required,
                 "The catalog device that it is for. It is not used if an accelerator is another."),
       key::quantity(
           "per_device", Dimension::price, {0, true, 1e9}, required,
           "Of one accelerator with its share of hosts, switches and energy, but not of memory pools.")}};
  return section;
}

}  // namespace racksim
