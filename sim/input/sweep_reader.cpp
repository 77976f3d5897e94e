#include "sim/input/sweep_reader.hpp"

#include <algorithm>

#include "sim/core/text.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

constexpr double most_points = 1e6;

void forget_positions(Node& node) {
  node.origin.line = node.key_origin.line = 0;
  for (Node& child : node.children) forget_positions(child);
}

Change change_at(const Field& entry) {
  Origin origin = entry.node->key_origin;
  origin.key = entry.path;
  return {entry.node->key, *entry.node, origin};
}

void check_size(const Sweep& sweep, const Origin& origin) {
  auto points = real(std::max<std::size_t>(1, sweep.cases.size()) * sweep.replications);
  for (const std::vector<Change>& axis : sweep.axes) points *= real(axis.size());
  if (points > most_points) throw InputError{origin, "the sweep would have over 1,000,000 points"};
}

}  // namespace

Change parse_change(std::string_view text, std::string_view flag) {
  const Origin origin{std::string{flag}};
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trimmed(text.substr(equals + 1)).empty()) {
    throw InputError{origin, "'{}' is not PATH=VALUE, such as deployments.chat.replicas={}", text,
                     flag == "--vary" ? "[2, 4]" : "4"};
  }
  Change change{std::string{trimmed(text.substr(0, equals))},
                parse_yaml(text.substr(equals + 1), origin.file, {}), origin};
  forget_positions(change.value);
  return change;
}

void check_changes(const std::vector<Change>& changes) {
  const auto within = [](const std::string& path, const std::string& outer) {
    return path == outer || path.starts_with(outer + ".");
  };
  for (auto change = changes.begin(); change != changes.end(); ++change) {
    if (within(change->path, "sweep"))
      throw InputError{change->origin, "a sweep cannot vary its own settings"};
    const auto later = std::find_if(change + 1, changes.end(),
                                    [&](const Change& other) { return within(change->path, other.path); });
    if (later == changes.end()) continue;
    throw InputError{change->origin,
                     "'{}' would be overwritten by the later '{}'; remove one, or put the wider path first",
                     change->path, later->path};
  }
}

void apply_changes(Node& root, std::span<const Change> changes) {
  for (const Change& change : changes) {
    if (change.path == "extends")
      throw InputError{change.origin,
                       "'extends' can only be written in a file; use compare for several files"};
    set_path(root, change.path, change.value, change.origin);
  }
}

void Sweep::add_axis(const Change& values) {
  if (!values.value.is_list() || values.value.children.empty())
    throw InputError{values.origin, "'{}' needs a list of values, such as [2, 4, 8]", values.path};
  std::erase_if(axes, [&](const std::vector<Change>& axis) { return axis.front().path == values.path; });
  std::vector<Change>& axis = axes.emplace_back();
  for (const Node& value : values.value.children) axis.push_back({values.path, value, values.origin});
  check_size(*this, values.origin);
}

std::size_t Sweep::size() const {
  std::size_t points = std::max<std::size_t>(1, cases.size()) * replications;
  for (const std::vector<Change>& axis : axes) points *= axis.size();
  return points;
}

SweepPoint Sweep::point(std::size_t index) const {
  std::size_t stride = size() / std::max<std::size_t>(1, cases.size());
  SweepPoint point = cases.empty() ? SweepPoint{} : cases[index / stride];
  for (const std::vector<Change>& axis : axes) {
    stride /= axis.size();
    point.changes.push_back(axis[index / stride % axis.size()]);
  }
  point.replication = index % replications;
  return point;
}

Sweep read_sweep(const Field& field) {
  Sweep sweep;
  for (const Field& entry : field.entries()) {
    if (entry.node->key == "replications") {
      sweep.replications = static_cast<std::uint64_t>(
          entry.number(Dimension::count, sweep_section().find("replications")->bounds));
    } else if (entry.node->key == "cases") {
      for (const Field& named : entry.named_entries()) {
        if (!named.node->is_map()) named.fail("expected a map of paths and their values");
        SweepPoint& point = sweep.cases.emplace_back(SweepPoint{named.node->key});
        for (Node& change : named.node->children) point.changes.push_back(change_at(named.child(change)));
      }
    } else {
      sweep.add_axis(change_at(entry));
    }
  }
  check_size(sweep, field.origin());
  return sweep;
}

const Section& sweep_section() {
  static const Section section{
      "sweep",
      "What `racksim sweep` runs; `racksim run` checks it and runs the scenario as it stands. The points "
      "share their seeds.",
      {key::nested("PATH", no_default, "A list of values for that dotted path; several paths make a grid."),
       key::nested("cases", no_default,
                   "Named sets of changes, as `{name: {PATH: value}}`, crossed with the grid."),
       key::quantity("replications", Dimension::count, one_to(most_points), "1",
                     "Runs of each point; replication k uses seed + k.")}};
  return section;
}

}  // namespace racksim
