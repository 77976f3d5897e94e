// The changes to a scenario that are worth a re-run, and those of them that remove something.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/input/scenario_reader.hpp"
#include "sim/study/explain/signs.hpp"

namespace racksim::explain {

/// First what can be blamed, from the most specific to the most general; from `links` on, upgrades.
enum class SuspectKind : std::uint8_t {
  fault,
  traffic,
  heat,
  together,
  links,
  replica,
  memory_bandwidth,
  compute,
  host_cores,
  kv_cache,
  engine,
  batching
};
inline constexpr std::array<std::string_view, 12> suspect_kind_names{
    "fault",   "traffic",    "heat",     "together", "links",   "replica", "memory_bandwidth",
    "compute", "host_cores", "kv_cache", "engine",   "batching"};

struct Suspect {
  SuspectKind kind = SuspectKind::fault;
  std::string path;
  std::string action;             ///< Such as `remove faults.slow_gpu`.
  std::string detail;             ///< Such as `straggler on gpu5`, or the resource of an upgrade.
  std::vector<std::string> sets;  ///< Each as `--set` takes it.

  /// Whether it removes one fault or one source of traffic.
  [[nodiscard]] bool is_specific() const { return kind <= SuspectKind::traffic; }
  [[nodiscard]] bool is_upgrade() const { return kind >= SuspectKind::links; }
  [[nodiscard]] bool changes_accelerators() const {
    return kind == SuspectKind::memory_bandwidth || kind == SuspectKind::compute;
  }
};

/// Each fault, each source of traffic, all of those together, and heat.
std::vector<Suspect> list_suspects(const ScenarioFile& file, const Scenario& scenario,
                                   const RunResult& result);

/// The changes that remove every fault and all traffic, except what is at the paths `kept`.
std::vector<std::string> removing_all_but(const ScenarioFile& file, const Scenario& scenario,
                                          const std::vector<std::string>& kept);

Scenario read_with(const ScenarioFile& file, const std::vector<std::string>& sets);

}  // namespace racksim::explain
