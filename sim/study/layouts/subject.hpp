// What a search of layouts works on: a scenario, one of its deployments, and the values to try.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/scenario_reader.hpp"

namespace racksim::layouts {

enum class Pooling : std::uint8_t { never, always, either };
inline constexpr std::array<std::string_view, 3> pooling_names{"never", "always", "either"};

/// Empty where the search chooses.
using Values = std::vector<std::int64_t>;
using Set = std::set<std::int64_t>;

/// The values given, or else the usual ones.
Set given_or(const Values& given, Set usual);

struct Space {
  std::string deployment;
  std::optional<std::int64_t> max_copies;
  std::optional<std::int64_t> max_devices;  ///< With this, as many copies as hold them.
  Values tensor;
  Values pipeline;
  Values data;
  Values expert;
  Values max_batch;
  Values max_tokens;
  Values draft;                     ///< Tokens; 0 is no speculation.
  std::int64_t least_replicas = 1;  ///< Of each pool.
  std::int64_t most_replicas = 100'000;
  std::optional<Pooling> pooling;
};

class Subject {
 public:
  /// The file must outlive it. Refuses a wrong scenario.
  Subject(const ScenarioFile& scenario_file, Space given);

  [[nodiscard]] const Node& written() const { return file->written(); }
  [[nodiscard]] const Node& deployment() const;

  const ScenarioFile* file;
  Space space;  ///< With `deployment` filled in.
};

/// The name under `section` that `wanted` gives with that option, or else the only one.
std::string chosen_entry(const Node& written, std::string_view section, std::string_view option,
                         const std::string& wanted);

/// Whether any deployment has `devices`, whose numbers tie the scenario to its system as it is.
bool names_devices(const Node& written);
/// Refuses an option that would change the system of such a scenario.
void require_free_system(const Node& written, std::string_view option);

/// What a preset puts in place of the scenario's system.
struct SystemChoice {
  std::string name;
  std::optional<Node> system;  ///< Nothing if it is the scenario's own.
  bool drops_changes = false;  ///< Whether the scenario's changes to its own system are left behind.
};

/// An empty `preset` is the scenario's own system.
SystemChoice choose_system(const Node& written, const std::string& preset);

}  // namespace racksim::layouts
