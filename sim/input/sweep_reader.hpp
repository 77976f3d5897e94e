// The points of a sweep: named cases, crossed with a grid, crossed with replications.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// A new value at a dotted path.
struct Change {
  std::string path;
  Node value;
  Origin origin;
};

/// Reads `PATH=VALUE`, where the value is YAML. `flag` names the option, for messages.
Change parse_change(std::string_view text, std::string_view flag);

/// Refuses the changes of one point if any of them would have no effect.
void check_changes(const std::vector<Change>& changes);
void apply_changes(Node& root, std::span<const Change> changes);

struct SweepPoint {
  std::string case_name;
  std::vector<Change> changes;
  std::uint64_t replication = 0;
};

struct Sweep {
  std::vector<SweepPoint> cases;
  std::vector<std::vector<Change>> axes;
  std::uint64_t replications = 1;

  /// Adds the axis whose values are the list in `values`; it replaces one with the same path.
  void add_axis(const Change& values);

  [[nodiscard]] bool empty() const { return cases.empty() && axes.empty() && replications == 1; }
  [[nodiscard]] std::size_t size() const;
  /// Cases vary slowest, then the axes in their order, then the replications.
  [[nodiscard]] SweepPoint point(std::size_t index) const;
};

Sweep read_sweep(const Field& field);

const Section& sweep_section();

}  // namespace racksim
