#include "sim/study/layouts/platform.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/placement/fault_sites.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::layouts {
namespace {

constexpr std::int64_t usual_most_copies = 16;

std::int64_t count_or(const Node* node, std::int64_t otherwise) {
  if (node == nullptr || node->is_null()) return otherwise;
  Node copy = *node;
  return static_cast<std::int64_t>(Field{&copy}.number(Dimension::count, zero_or_more));
}

}  // namespace

Platform::Platform(const Subject& subject, const std::string& preset)
    : subject_{&subject}, choice_{choose_system(subject.written(), preset)} {
  const std::int64_t written =
      choice_.system ? 1 : count_or(find_at(subject.written(), {"system", "copies"}), 1);
  most_copies_ =
      subject.space.max_copies.value_or(preset.empty() ? written : std::max(written, usual_most_copies));
  if (subject.space.max_devices && !names_devices(subject.written())) {
    try {
      most_copies_ = blocks_holding(*subject.space.max_devices, count_devices_in_copy());
    } catch (const LayoutError& error) {
      misfit_ = error.without_file();
      return;
    }
  }
  pin_faulty_neighbours();
  find_least_copies();
  take_sample();
  if (sample_ && pools().front().llm() != nullptr) static_cast<void>(drafts());
}

std::int64_t Platform::count_devices_in_copy() const {
  Node bare = parse_yaml(
      "{deployments: {d: {model: {service_time: 1 s}}}, "
      "workloads: {w: {arrivals: all_at_once, requests: 1}}}",
      subject_->written().origin.file, {});
  if (const Node* system = choice_.system ? &*choice_.system : subject_->written().find("system"))
    bare.set("system", *system);
  const Scenario scenario = subject_->file->rewritten(std::move(bare)).read();
  return std::ranges::count(scenario.topology.nodes, NodeKind::accelerator, &NodeSpec::kind) /
         static_cast<std::int64_t>(scenario.copies);
}

// Another deployment would otherwise slide off its faults as this one changes size.
void Platform::pin_faulty_neighbours() {
  if (choice_.system || find_at(subject_->written(), {"faults"}) == nullptr) return;
  Scenario scenario;
  try {
    scenario = subject_->file->read();
  } catch (const LayoutError&) {
    return;  // As written it has no devices, so no fault is aimed at any.
  }
  const std::vector<NodeSpec>& nodes = scenario.topology.nodes;
  const auto all_devices = std::ranges::count(nodes, NodeKind::accelerator, &NodeSpec::kind);
  std::set<NodeId> faulty;
  for (const FaultSpec& fault : scenario.faults) {
    const std::vector<NodeId> touched = placement::touched_devices(fault, scenario.topology);
    if (std::ssize(touched) < all_devices) faulty.insert(touched.begin(), touched.end());
  }
  for (const DeploymentSpec& spec : scenario.deployments) {
    const std::string name = spec.name.substr(0, spec.name.find('.'));
    auto devices = spec.replicas | std::views::join;
    const Node keys = keys_of(*find_at(subject_->written(), {"deployments", name}), spec.role);
    if (name == subject_->space.deployment || find_at(keys, {"devices"}) != nullptr ||
        std::ranges::none_of(devices, [&](NodeId device) { return faulty.contains(device); }))
      continue;
    Node list = Node::list(spec.origin);
    for (const NodeId device : devices)
      list.children.push_back(Node::scalar(nodes[device].name, spec.origin));
    const std::string pool = spec.role == Role::whole ? "" : fmt::format(".pools.{}", pool_key(spec.role));
    pins_.push_back({fmt::format("deployments.{}{}.devices", name, pool), std::move(list), spec.origin});
  }
}

void Platform::find_least_copies() {
  const auto check = [&](std::int64_t copies) {
    subject_->file->check({.changes = changes(smallest({}), copies)});
  };
  const auto lacks_a_node = [&](std::int64_t copies) {
    try {
      check(copies);
      return false;
    } catch (const InputError&) {
      return true;
    }
  };
  try {
    check(most_copies_);
  } catch (const InputError& error) {
    throw InputError{{fmt::format("on {} x {}", name(), most_copies_)}, error.what()};
  }
  if (names_devices(subject_->written())) {
    least_copies_ = most_copies_;
  } else if (lacks_a_node(1)) {
    least_copies_ =
        *std::ranges::partition_point(std::views::iota(std::int64_t{1}, most_copies_), lacks_a_node);
  }
}

void Platform::take_sample() {
  std::vector<Pool> tries{{}, {.max_batch = 1}};
  for (const std::int64_t pipeline : {1, 2, 4, 8, 16, 32}) {
    for (const std::int64_t tensor : {8, 4, 2, 1, 16, 32, 64})
      tries.push_back({.tensor = tensor, .pipeline = pipeline});
  }
  for (const Pool& pool : tries) {
    try {
      sample_ = subject_->file->read({.changes = changes(smallest(pool), most_copies_)});
      break;
    } catch (const InputError& error) {
      if (misfit_.empty()) misfit_ = error.without_file();
    }
  }
  if (sample_) survey(*sample_);
}

void Platform::survey(const Scenario& scenario) {
  devices_in_copy_ =
      std::ranges::count(scenario.topology.nodes, NodeKind::accelerator, &NodeSpec::kind) / most_copies_;
  for (std::size_t index = 0; index < scenario.deployments.size(); ++index) {
    const DeploymentSpec& spec = scenario.deployments[index];
    if (spec.name.substr(0, spec.name.find('.')) != subject_->space.deployment) {
      held_devices_ += std::ssize(spec.replicas) * std::ssize(spec.replicas.front());
    } else if (spec.role != Role::decode) {
      target_ = index;
    }
  }
  for (const TrafficSpec& traffic : scenario.traffic) {
    if (const auto* training = std::get_if<Training>(&traffic.pattern))
      held_devices_ += std::ssize(training->devices);
  }
}

std::span<const DeploymentSpec> Platform::pools() const {
  const std::span from_target = std::span{sample_.value().deployments}.subspan(target_);
  return from_target.first(from_target.front().role == Role::prefill ? 2 : 1);
}

std::vector<Objective> Platform::objectives() const {
  std::vector<Objective> all;
  for (const WorkloadSpec& workload : sample_.value().workloads) {
    if (workload.target == target_) std::ranges::copy(workload.slo.objectives, std::back_inserter(all));
  }
  return all;
}

bool Platform::limits(Metric metric) const {
  return std::ranges::count(objectives(), metric, &Objective::metric) > 0;
}

Set Platform::drafts() const {
  const Values& given = subject_->space.draft;
  Set usual{0, llm(Role::decode).speculation.tokens};
  if (find_at(keys_of(subject_->deployment(), Role::decode), {"speculation", "acceptance"}) != nullptr) {
    usual.insert({1, 2, 3});
  } else if (!std::ranges::all_of(given, [&](std::int64_t tokens) { return usual.contains(tokens); })) {
    throw InputError{{"--draft"},
                     "needs a 'speculation' with an 'acceptance', which holds for any length of draft"};
  }
  return given_or(given, usual);
}

Layout Platform::smallest(Pool pool) const {
  const bool pooled =
      find_at(subject_->deployment(), {"pools"}) != nullptr && subject_->space.pooling != Pooling::never;
  Layout layout(pooled ? 2 : 1, pool);
  for (std::size_t index = 0; index < layout.size(); ++index)
    layout[index].replicas = least_replicas(role_of(layout, index));
  return layout;
}

const Node* Platform::key_of(Role role, std::string_view key) const {
  const Node& deployment = subject_->deployment();
  const Node* pool = find_at(deployment, {"pools", pool_key(role)});
  return find_at(pool != nullptr && pool->find(key) != nullptr ? *pool : deployment, {key});
}

std::int64_t Platform::least_replicas(Role role) const {
  std::int64_t least = 1;
  if (const Node* reserved = key_of(role, "reserved")) {
    for (const Node& tenant : reserved->children) least += count_or(&tenant, 0);
  }
  if (const Node* autoscale = key_of(role, "autoscale"))
    least = std::max(least, count_or(autoscale->find("min"), 1));
  return std::max(least, subject_->space.least_replicas);
}

std::int64_t Platform::devices(const Layout& layout) const {
  std::int64_t total = held_devices_;
  for (std::size_t pool = 0; pool < layout.size(); ++pool) {
    const std::int64_t spares = count_or(key_of(role_of(layout, pool), "spares"), 0);
    total += (layout[pool].replicas + spares) * layout[pool].width();
  }
  return total;
}

std::int64_t Platform::copies(const Layout& layout) const {
  return std::clamp((devices(layout) + devices_in_copy_ - 1) / devices_in_copy_, least_copies_, most_copies_);
}

std::vector<Change> Platform::changes(const Layout& layout) const { return changes(layout, copies(layout)); }

std::vector<Change> Platform::changes(const Layout& layout, std::int64_t copies) const {
  const Node& deployment = subject_->deployment();
  std::vector<Change> made{
      {"deployments." + subject_->space.deployment, laid_out(deployment, layout), deployment.key_origin}};
  const Origin flag{choice_.system ? "--system" : "--max-copies"};
  if (choice_.system) made.push_back({"system", *choice_.system, flag});
  made.push_back({"system.copies", Node::scalar(std::to_string(copies), flag), flag});
  made.insert(made.end(), pins_.begin(), pins_.end());
  return made;
}

std::vector<std::vector<Change>> Platform::changes_on_faults(const Layout& layout) const {
  std::vector<std::vector<Change>> ways{changes(layout)};
  if (sample_.value().faults.empty()) return ways;
  ways.resize(layout.size(), ways.front());
  for (std::size_t first = 0; first < layout.size(); ++first) {
    Change& deployment = ways[first].front();
    for (std::size_t pool = 0; pool < layout.size(); ++pool) {
      const std::string path = layout.size() == 1
                                   ? "on_faults"
                                   : fmt::format("pools.{}.on_faults", pool_key(role_of(layout, pool)));
      set_path(deployment.value, path, Node::scalar(pool >= first ? "true" : "false", deployment.origin),
               deployment.origin);
    }
  }
  return ways;
}

Scenario Platform::read(const Layout& layout) const {
  return subject_->file->read({.changes = changes(layout)});
}

Scenario Platform::read_alone(const Pool& pool, Role role) const {
  std::vector<Change> made = changes({pool});
  made.front().value = laid_out(keys_of(subject_->deployment(), role), {pool});
  return subject_->file->read({.changes = made});
}

}  // namespace racksim::layouts
