#include "sim/output/power_report.hpp"

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"

namespace racksim {
namespace {

std::string with_prefix(double value, std::string_view unit) {
  if (value >= 1e6) return fmt::format("{} M{}", format_number(value / 1e6), unit);
  if (value >= 1e3) return fmt::format("{} k{}", format_number(value / 1e3), unit);
  return fmt::format("{} {}", format_number(value), unit);
}

std::string watts(double value) { return with_prefix(value, "W"); }

std::string budget_line(double budget_w, double peak_rack_w, double headroom) {
  constexpr double usual_margin = 0.2;
  const std::string against =
      fmt::format("{} a rack, against a peak of {}", watts(budget_w), watts(peak_rack_w));
  if (headroom < 0) return fmt::format("{}: OVER by {}", against, share_cell(-headroom));
  return fmt::format("{}: {} headroom{}", against, share_cell(headroom),
                     headroom < usual_margin ? ", under the usual 20-30%" : "");
}

std::vector<GridRow> power_rows(const PowerSummary& power) {
  std::vector<std::string> parts;
  for (std::size_t part = 0; part < power_part_names.size(); ++part) {
    if (power.mean_w_by_part.at(part) > 0)
      parts.push_back(fmt::format("{} {}", power_part_names.at(part), watts(power.mean_w_by_part.at(part))));
  }
  if (power.nodes_not_counted > 0)
    parts.push_back(fmt::format("without {} of unknown power", counted(power.nodes_not_counted, "node")));
  std::string energy = with_prefix(power.energy_j, "J");
  if (power.joules_per_token)
    energy += fmt::format(", {} an output token", with_prefix(*power.joules_per_token, "J"));
  if (power.joules_per_request)
    energy += fmt::format(", {} a request", with_prefix(*power.joules_per_request, "J"));
  std::vector<GridRow> rows{
      {"power", fmt::format("mean {}, peak {}", watts(power.mean_w), watts(power.peak_w))},
      {"", join(parts)},
      {"energy", energy}};
  if (power.budget_w && power.headroom)
    rows.push_back({"budget", budget_line(*power.budget_w, power.peak_rack_w, *power.headroom)});
  return rows;
}

std::string cost_line(const CostSummary& cost) {
  std::string text = fmt::format("{} USD/h", format_number(cost.usd_per_hour));
  if (!cost.hardware_usd_per_hour) text += " for energy alone";
  if (!cost.energy_usd_per_hour) text += " for hardware alone";
  if (cost.usd_per_million_tokens)
    return text +
           fmt::format(", {} USD a million output tokens", format_number(*cost.usd_per_million_tokens));
  if (cost.usd_per_million_requests)
    return text + fmt::format(", {} USD a million requests", format_number(*cost.usd_per_million_requests));
  return text;
}

}  // namespace

std::string power_report(const RunResult& result) {
  std::vector<GridRow> rows = result.power ? power_rows(*result.power) : std::vector<GridRow>{};
  if (const std::optional<HeatSummary>& heat = result.heat) {
    rows.push_back(
        {"hottest",
         fmt::format(
             "{}: die {:.0f} C, HBM {:.0f} C; {} throttled", heat->hottest_device, heat->die_c, heat->hbm_c,
             heat->throttled_devices > 0 ? counted(heat->throttled_devices, "device") : "no device")});
  }
  if (result.cost) rows.push_back({"cost", cost_line(*result.cost)});
  return rows.empty() ? "" : "\nPower and heat\n" + render_grid(rows);
}

}  // namespace racksim
