#include "sim/study/explain/suspects.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/run/usage.hpp"
#include "sim/study/explain/columns.hpp"

namespace racksim {
namespace {

/// A row of the `links` table is a mean, so a link that is full for part of it shows less than 100%.
constexpr double saturated = 0.8;
/// The share of the tail's time on the fabric that makes the busiest links a suspect, saturated or not.
constexpr double fabric_bound = 0.25;

const Node* find_path(const Node& root, std::initializer_list<std::string_view> keys) {
  const Node* node = &root;
  for (const std::string_view key : keys) node = node != nullptr ? node->find(key) : nullptr;
  return node;
}

std::string text_at(const Node& root, std::initializer_list<std::string_view> keys) {
  const Node* node = find_path(root, keys);
  return node != nullptr ? to_inline_yaml(*node) : "";
}

/// A pool's spec is named `chat.decode`.
std::string path_of(const DeploymentSpec& spec) {
  std::string name = spec.name;
  if (spec.role != Role::whole) name.insert(name.rfind('.'), ".pools");
  return "deployments." + name;
}

std::string describe_fault(const Node& root, const std::string& name) {
  std::string kind = text_at(root, {"faults", name, "kind"});
  if (const Node* ends = find_path(root, {"faults", name, "between"}); ends != nullptr) {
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

Suspect doubled(const LinkSpec& link, const Node& root) {
  Suspect suspect{SuspectKind::links, "system.links." + link.group,
                  fmt::format("double the {} links", link.group)};
  if (find_path(root, {"system", "links", link.group}) != nullptr) {
    suspect.sets = {fmt::format("{}.bandwidth={:.6g} GB/s", suspect.path, 2 * link.bandwidth.value / 1e9)};
    return suspect;
  }
  const auto setting = [&](std::string_view key) {
    return std::stod(text_at(root, {"system", "scale_out", key}));
  };
  const bool thin = link.group == "uplinks" && setting("oversubscription") >= 2;
  if (!thin) suspect.action = "double the scale_out links";
  suspect.path = thin ? "system.scale_out.oversubscription" : "system.scale_out.per_device";
  suspect.sets = {fmt::format("{}={:g}", suspect.path,
                              thin ? setting("oversubscription") / 2 : 2 * setting("per_device"))};
  return suspect;
}

void add_links(const std::vector<LinkSign>& links, const TailAnatomy& anatomy, const Node& root,
               std::vector<Suspect>& suspects) {
  const CauseSeconds& tail = anatomy.tail.causes;
  const double on_fabric =
      tail[static_cast<std::size_t>(Cause::fabric)] + tail[static_cast<std::size_t>(Cause::congestion)];
  const bool bound = on_fabric > fabric_bound * std::reduce(tail.begin(), tail.end());
  for (const LinkSign& link : links) {
    if (link.peak < saturated && (!bound || &link != &links.front())) continue;
    Suspect suspect = doubled(*link.spec, root);
    if (std::ranges::count(suspects, suspect.path, &Suspect::path) == 0)
      suspects.push_back(std::move(suspect));
  }
}

Suspect all_together(const ScenarioFile& file, const Scenario& scenario) {
  std::vector<std::string> sections;
  if (!scenario.faults.empty()) sections.emplace_back("faults");
  if (!scenario.traffic.empty()) sections.emplace_back("traffic");
  return {SuspectKind::together, join(sections, "+"), "remove all " + join(sections, " and "), "",
          removing_all_but(file, scenario, "")};
}

}  // namespace

Scenario read_with(const ScenarioFile& file, const std::vector<std::string>& sets) {
  SweepPoint point;
  point.changes.reserve(sets.size());
  for (const std::string& text : sets) point.changes.push_back(parse_change(text, "--set"));
  return file.read(point);
}

std::vector<std::string> removing_all_but(const ScenarioFile& file, const Scenario& scenario,
                                          std::string_view kept) {
  std::vector<std::string> sets;
  const auto remove = [&](const std::string& path) {
    if (path != kept) sets.push_back(path + "=null");
  };
  for (const FaultSpec& fault : scenario.faults) remove("faults." + fault.name);
  for (const TrafficSpec& traffic : scenario.traffic) remove("traffic." + traffic.name);
  return keeping_placement(file, scenario, std::move(sets));
}

std::vector<Suspect> list_suspects(const ScenarioFile& file, const Scenario& scenario,
                                   const RunResult& result, const TailAnatomy& anatomy,
                                   const std::vector<LinkSign>& links) {
  const Node root = parse_yaml(scenario.resolved, scenario.origin.file, {});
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
  if (std::ranges::any_of(column_named(table_named(result, "requests"), "throttle_s"),
                          [](double seconds) { return seconds > 0; })) {
    suspects.push_back({SuspectKind::heat, "run.heat", "turn off all throttling", "", {"run.heat=off"}});
  }
  add_links(links, anatomy, root, suspects);
  for (const DeploymentSpec& spec : scenario.deployments) {
    const std::string path = path_of(spec) + ".replicas";
    const std::string set = fmt::format("{}={}", path, spec.working_replicas() + 1);
    suspects.push_back({SuspectKind::replica, path, "add a replica to " + spec.name, "", {set}});
  }
  return suspects;
}

}  // namespace racksim
