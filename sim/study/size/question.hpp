// What `size` is asked: what to minimise, for which deployment, and over which values.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/scenario_reader.hpp"

namespace racksim::sizing {

enum class Cost : std::uint8_t { devices, watts, dollars };
inline constexpr std::array<std::string_view, 3> cost_names{"devices", "watts", "dollars"};

enum class Pooling : std::uint8_t { never, always, either };
inline constexpr std::array<std::string_view, 3> pooling_names{"never", "always", "either"};

/// Empty where the search chooses.
using Values = std::vector<std::int64_t>;

struct Options {
  Cost cost = Cost::devices;
  std::string deployment;
  std::vector<std::string> systems;  ///< Presets; empty for the scenario's own system.
  std::optional<std::int64_t> max_copies;
  Values tensor;
  Values pipeline;
  Values data;
  Values expert;
  Values max_batch;
  Values max_tokens;
  std::int64_t least_replicas = 1;  ///< Of each pool.
  std::int64_t most_replicas = 100'000;
  std::optional<Pooling> pooling;
  std::size_t replications = 1;
};

class Question {
 public:
  /// `written` is the tree that `file` reads. Refuses a wrong scenario, and options that clash with it.
  Question(const ScenarioFile& scenario_file, Node tree, Options given);

  [[nodiscard]] const Node& deployment() const;
  /// Whether any deployment has `devices`, whose numbers tie the scenario to its system as it is.
  [[nodiscard]] bool names_devices() const;

  const ScenarioFile* file;
  Node written;
  Options options;  ///< With `deployment` filled in.
};

}  // namespace racksim::sizing
