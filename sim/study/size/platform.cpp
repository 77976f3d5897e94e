#include "sim/study/size/platform.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim::sizing {
namespace {

constexpr std::int64_t usual_most_copies = 16;

std::int64_t count_or(const Node* node, std::int64_t otherwise) {
  if (node == nullptr || node->is_null()) return otherwise;
  Node copy = *node;
  return static_cast<std::int64_t>(Field{&copy}.number(Dimension::count, zero_or_more));
}

}  // namespace

Platform::Platform(const Question& question, const std::string& preset) : question_{&question} {
  choose_system(preset);
  const Options& options = question.options;
  most_copies_ = options.max_copies.value_or(preset.empty() ? written_copies_
                                                            : std::max(written_copies_, usual_most_copies));
  find_least_copies();
  take_sample();
}

void Platform::choose_system(const std::string& preset) {
  const Node& own = *question_->written.find("system");
  const Node* own_preset = own.is_scalar() ? &own : find_at(own, {"preset"});
  name_ = own_preset != nullptr ? lower_case(own_preset->text) : "custom";
  if (preset.empty() || (own_preset != nullptr && lower_case(preset) == name_)) {
    written_copies_ = count_or(find_at(own, {"copies"}), 1);
    return;
  }
  name_ = lower_case(preset);
  const Origin flag{"--system"};
  system_ = Node::map(flag);
  system_->set("preset", Node::scalar(name_, flag));
  for (const Node& key : own.children) {
    // These belong to the site and to its traffic, whatever the hardware.
    if (key.key == "energy_price" || key.key == "qos") {
      system_->set(key.key, key);
    } else if (key.key != "preset" && key.key != "copies") {
      drops_changes_ = true;
    }
  }
}

void Platform::find_least_copies() {
  const auto check = [&](std::int64_t copies) {
    question_->file->check({.changes = changes(smallest({}), copies)});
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
    throw InputError{{fmt::format("on {} x {}", name_, most_copies_)}, error.what()};
  }
  if (question_->names_devices()) {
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
      sample_ = question_->file->read({.changes = changes(smallest(pool), most_copies_)});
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
    if (spec.name.substr(0, spec.name.find('.')) != question_->options.deployment) {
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

Layout Platform::smallest(Pool pool) const {
  const bool pooled =
      find_at(question_->deployment(), {"pools"}) != nullptr && question_->options.pooling != Pooling::never;
  Layout layout(pooled ? 2 : 1, pool);
  for (std::size_t index = 0; index < layout.size(); ++index)
    layout[index].replicas = least_replicas(role_of(layout, index));
  return layout;
}

const Node* Platform::key_of(Role role, std::string_view key) const {
  const Node& deployment = question_->deployment();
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
  return std::max(least, question_->options.least_replicas);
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
  const Node& deployment = question_->deployment();
  std::vector<Change> made{
      {"deployments." + question_->options.deployment, laid_out(deployment, layout), deployment.key_origin}};
  const Origin flag{system_ ? "--system" : "--max-copies"};
  if (system_) made.push_back({"system", *system_, flag});
  made.push_back({"system.copies", Node::scalar(std::to_string(copies), flag), flag});
  return made;
}

Scenario Platform::read(const Layout& layout) const {
  return question_->file->read({.changes = changes(layout)});
}

}  // namespace racksim::sizing
