#include "sim/study/size/caveats.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/placement/fault_sites.hpp"
#include "sim/output/cost_report.hpp"
#include "sim/output/run_report.hpp"
#include "sim/stats/mean_interval.hpp"
#include "sim/study/run_length.hpp"

namespace racksim::sizing {
namespace {

/// By the 95% prediction interval.
bool next_may_exceed_one(const std::vector<double>& ratios) {
  const double mean = mean_of(ratios);
  const std::optional<Interval> interval = mean_interval(ratios);
  return interval && mean + (interval->high - mean) * std::sqrt(real(ratios.size()) + 1) > 1;
}

void add_power_caveats(const Platform& platform, std::vector<std::string>& warnings) {
  std::set<std::string> kinds;
  for (const NodeSpec& node : platform.sample()->topology.nodes) {
    if (!node.device && !node.power)
      kinds.emplace(node.copy ? node_kind_names.at(static_cast<std::size_t>(node.kind)) : "scale-out");
  }
  if (kinds.empty()) return;
  warnings.push_back(fmt::format("{}: its {} nodes have no power figure, and count as 0 W", platform.name(),
                                 join({kinds.begin(), kinds.end()}, " and ")));
}

void add_price_caveats(const Platform& platform, const CostSummary& cost, Study& study) {
  for (const std::string& line : price_caveats(cost))
    study.warnings.push_back(fmt::format("{}: {}", platform.name(), line));
  const auto is_unlike = [&](const Evaluation& each) {
    return each.result.cost && each.result.cost->estimated != cost.estimated;
  };
  if (std::ranges::any_of(study.evaluations, is_unlike) &&
      std::ranges::count(study.warnings, mixed_prices) == 0)
    study.warnings.emplace_back(mixed_prices);
}

void add_unmet_faults(const Scenario& scenario, std::vector<std::string>& warnings) {
  std::set<NodeId> used;
  for (const DeploymentSpec& spec : scenario.deployments) {
    for (const std::vector<NodeId>& devices : spec.replicas) used.insert(devices.begin(), devices.end());
  }
  for (const FaultSpec& fault : scenario.faults) {
    if (std::ranges::any_of(placement::touched_devices(fault, scenario.topology),
                            [&](NodeId device) { return used.contains(device); }))
      continue;
    warnings.push_back(
        fmt::format("faults.{}: it touches no replica; the winner may not use its devices, or has too few "
                    "replicas to meet every fault",
                    fault.name));
  }
}

void add_winner_caveats(const Platform& platform, const Evaluation& winner,
                        std::vector<std::string>& warnings) {
  const Scenario& scenario = *platform.sample();
  if (spread_of(winner).marginal) {
    warnings.emplace_back(
        "the winner is marginal: results vary enough that another seed could miss the SLO; for headroom, "
        "take a layout further along the Pareto front");
  }
  if (winner.rough_load > 1 && !shows_the_long_run(scenario)) {
    warnings.push_back(fmt::format(
        "the winner is offered {} times its rough capacity; unless it caches prefixes or may shed load, the "
        "run is too short for a queue to show",
        format_number(*winner.rough_load)));
  }
  if (!scenario.faults.empty())
    add_unmet_faults(platform.subject().file->read({.changes = winner.changes}), warnings);
  if (!scenario.traffic.empty())
    warnings.emplace_back(
        "traffic stays on the nodes that it names, so a layout that leaves those idle escapes it");
  if (const Node* pools = find_at(platform.subject().deployment(), {"pools"});
      pools != nullptr && winner.layout.size() == 1) {
    warnings.emplace_back(
        "the winner has no pools, and so none of the keys under the scenario's 'pools'; --pools always keeps "
        "them");
  }
}

}  // namespace

Spread spread_of(const Evaluation& evaluation) {
  const std::vector<double> ratios = mapped(evaluation.verdicts, &SloVerdict::ratio);
  Spread spread;
  spread.mean = mean_of(ratios);
  if (std::isfinite(spread.mean)) spread.interval = mean_interval(ratios);
  spread.marginal =
      spread.interval && (next_may_exceed_one(ratios) ||
                          next_may_exceed_one(mapped(evaluation.verdicts, &SloVerdict::loss_ratio)));
  return spread;
}

void add_caveats(const Platform& platform, Study& study) {
  std::vector<std::string>& warnings = study.warnings;
  const auto evaluation = std::ranges::find(study.evaluations, platform.name(), &Evaluation::system);
  if (evaluation == study.evaluations.end()) {
    warnings.push_back(
        fmt::format("{}: no layout fits on {} or fewer copies", platform.name(), platform.most_copies()));
    return;
  }
  if (platform.drops_changes()) {
    warnings.push_back(
        fmt::format("{}: it is searched as the catalog has it, without the scenario's changes "
                    "to its own system",
                    platform.name()));
  }
  for (const DeploymentSummary& deployment : evaluation->result.deployments) {
    const Footing footing = deployment.basis.calibration;
    if ((footing == Footing::extrapolated || footing == Footing::uncalibrated) &&
        std::ranges::count(warnings, basis_line(deployment)) == 0)
      warnings.push_back(basis_line(deployment));
  }
  if (study.options.cost == Cost::watts) add_power_caveats(platform, warnings);
  if (study.options.cost == Cost::dollars && evaluation->result.cost)
    add_price_caveats(platform, *evaluation->result.cost, study);
  const Evaluation& answer = study.evaluations[study.winner ? *study.winner : study.misses.front()];
  if (answer.system != platform.name()) return;
  std::ranges::copy(answer.result.warnings, std::back_inserter(warnings));
  if (study.winner &&
      std::ranges::any_of(study.winner_as_written.workloads, &WorkloadSummary::has_verdict_in_doubt))
    warnings.emplace_back(
        "the winner's band90 reaches past its SLO, so a real system may well miss it; leave a margin");
  if (study.winner) add_winner_caveats(platform, answer, warnings);
}

}  // namespace racksim::sizing
