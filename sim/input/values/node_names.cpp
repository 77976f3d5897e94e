#include "sim/input/values/node_names.hpp"

#include <optional>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

/// The ends of a link group may repeat, but there cannot be more of them than links.
constexpr std::size_t most_selected = 2'000'000;

struct Numbered {
  std::string_view stem;
  std::size_t number = 0;
};

std::optional<Numbered> split_number(std::string_view name) {
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  const auto number = parse_plain<std::size_t>(name.substr(stem));
  return number ? std::optional{Numbered{name.substr(0, stem), *number}} : std::nullopt;
}

}  // namespace

void NodeNames::add(const std::string& name, const std::string& group, NodeId node, const Origin& origin) {
  const bool hides_group = name != group && groups_.contains(name);
  const bool hidden_by_node = !groups_.contains(group) && nodes_.contains(group);
  if (hides_group || hidden_by_node || !nodes_.emplace(name, node).second) {
    throw InputError{origin, "the name '{}' is used twice; rename one of them",
                     hidden_by_node ? group : name};
  }
  groups_[group].push_back(name);
}

NodeId NodeNames::find(const std::string& name, const Origin& origin) const {
  if (const auto found = nodes_.find(name); found != nodes_.end()) return found->second;
  // Tools such as rocm-smi write GPU0.
  if (const auto found = nodes_.find(lower_case(name)); found != nodes_.end()) return found->second;
  constexpr std::size_t most_listed = 20;
  std::vector<std::string> known;
  for (const auto& [group, members] : groups_) {
    if (known.size() == most_listed) {
      known.emplace_back("...");
      break;
    }
    known.push_back(members.size() == 1 ? members.front()
                                        : members.front() + ".." + members.back().substr(group.size()));
  }
  throw InputError{origin, "unknown node '{}'; there are {}", name, join(known)};
}

std::vector<NodeId> NodeNames::select(const Field& field) const {
  std::vector<NodeId> nodes;
  for (const Field& item : field.node->is_list() ? field.items() : std::vector{field}) {
    select_into(item, nodes);
    if (nodes.size() > most_selected) field.fail("names over 2,000,000 nodes, counting repeats");
  }
  return nodes;
}

void NodeNames::select_into(const Field& field, std::vector<NodeId>& nodes) const {
  const std::string& text = field.text();
  const Origin origin = field.origin();
  if (const auto group =
          groups_.find(groups_.contains(text) || nodes_.contains(text) ? text : lower_case(text));
      group != groups_.end()) {
    for (const std::string& member : group->second) nodes.push_back(nodes_.at(member));
    return;
  }
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) {
    nodes.push_back(find(text, origin));
    return;
  }
  const std::optional<Numbered> first = split_number(std::string_view{text}.substr(0, dots));
  const std::optional<Numbered> last = split_number(std::string_view{text}.substr(dots + 2));
  if (!first || !last || (!last->stem.empty() && last->stem != first->stem) || last->number < first->number)
    field.fail("'{}' is not a range; write it as gpu0..35, from low to high", text);
  for (std::size_t number = first->number; number <= last->number; ++number) {
    nodes.push_back(find(fmt::format("{}{}", first->stem, number), origin));
  }
}

}  // namespace racksim
