#include "sim/study/explain/suspects.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/run/measuring/usage.hpp"
#include "sim/study/explain/settings.hpp"

namespace racksim::explain {
namespace {

std::string describe_fault(const Node& root, const std::string& name) {
  std::string kind = text_at(root, {"faults", name, "kind"});
  if (const Node* ends = find_at(root, {"faults", name, "between"}); ends != nullptr) {
    return fmt::format("{} between {} and {}", kind, to_inline_yaml(ends->children.front()),
                       to_inline_yaml(ends->children.back()));
  }
  const std::string node = text_at(root, {"faults", name, "node"});
  return node.empty() ? kind : fmt::format("{} on {}", kind, node);
}

std::string describe_traffic(const Node& root, const std::string& name) {
  const std::string devices = text_at(root, {"traffic", name, "training", "devices"});
  if (!devices.empty()) return "training on " + devices;
  const std::string from = text_at(root, {"traffic", name, "from"});
  return from.empty() ? "listed flows"
                      : fmt::format("from {} to {}", from, text_at(root, {"traffic", name, "to"}));
}

/// Removing a training job frees its devices. Replicas that moved onto them would also escape their faults.
std::vector<std::string> keeping_placement(const ScenarioFile& file, const Scenario& scenario,
                                           std::vector<std::string> sets) {
  const auto trains = [](const TrafficSpec& each) { return std::holds_alternative<Training>(each.pattern); };
  if (std::ranges::none_of(scenario.traffic, trains) ||
      std::ranges::equal(read_with(file, sets).deployments, scenario.deployments, {},
                         &DeploymentSpec::replicas, &DeploymentSpec::replicas)) {
    return sets;
  }
  for (const DeploymentSpec& spec : scenario.deployments) {
    std::vector<NodeId> devices;
    for (const std::vector<NodeId>& replica : spec.replicas)
      devices.insert(devices.end(), replica.begin(), replica.end());
    sets.push_back(fmt::format("{}.devices=[{}]", path_of(spec), node_list(scenario.topology, devices)));
  }
  return sets;
}

Suspect all_together(const ScenarioFile& file, const Scenario& scenario) {
  std::vector<std::string> sections;
  if (!scenario.faults.empty()) sections.emplace_back("faults");
  if (!scenario.traffic.empty()) sections.emplace_back("traffic");
  return {SuspectKind::together, join(sections, "+"), "remove all " + join(sections, " and "), "",
          removing_all_but(file, scenario, {})};
}

}  // namespace

Scenario read_with(const ScenarioFile& file, const std::vector<std::string>& sets) {
  return file.read(
      {.changes = mapped(sets, [](const std::string& text) { return parse_change(text, "--set"); })});
}

std::vector<std::string> removing_all_but(const ScenarioFile& file, const Scenario& scenario,
                                          const std::vector<std::string>& kept) {
  std::vector<std::string> sets;
  const auto remove = [&](const std::string& path) {
    if (std::ranges::count(kept, path) == 0) sets.push_back(path + "=null");
  };
  for (const FaultSpec& fault : scenario.faults) remove("faults." + fault.name);
  for (const TrafficSpec& traffic : scenario.traffic) remove("traffic." + traffic.name);
  return keeping_placement(file, scenario, std::move(sets));
}

std::vector<Suspect> list_suspects(const ScenarioFile& file, const Scenario& scenario,
                                   const RunResult& result) {
  const Node root = parse_yaml(scenario.resolved(), scenario.origin.file, {});
  std::vector<Suspect> suspects;
  for (const FaultSpec& fault : scenario.faults) {
    const std::string path = "faults." + fault.name;
    suspects.push_back(
        {SuspectKind::fault, path, "remove " + path, describe_fault(root, fault.name), {path + "=null"}});
  }
  for (const TrafficSpec& traffic : scenario.traffic) {
    const std::string path = "traffic." + traffic.name;
    suspects.push_back({SuspectKind::traffic, path, "remove " + path, describe_traffic(root, traffic.name),
                        keeping_placement(file, scenario, {path + "=null"})});
  }
  if (suspects.size() > 1) suspects.push_back(all_together(file, scenario));
  if (std::ranges::any_of(column_named(by_name(result.tables, "requests"), "throttle_s"),
                          [](double seconds) { return seconds > 0; })) {
    suspects.push_back({SuspectKind::heat, "run.heat", "turn off all throttling", "", {"run.heat=off"}});
  }
  return suspects;
}

}  // namespace racksim::explain
