// The changes to a scenario that are worth a re-run.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/input/scenario_reader.hpp"
#include "sim/study/explain/signs.hpp"

namespace racksim {

/// From the most specific to the most general.
enum class SuspectKind : std::uint8_t { fault, traffic, heat, together, links, replica };
inline constexpr std::array<std::string_view, 6> suspect_kind_names{"fault",    "traffic", "heat",
                                                                    "together", "links",   "replica"};

struct Suspect {
  SuspectKind kind = SuspectKind::fault;
  std::string path;
  std::string action;             ///< Such as `remove faults.slow_gpu`.
  std::string detail;             ///< Such as `straggler on gpu5`; may be empty.
  std::vector<std::string> sets;  ///< Each as `--set` takes it.

  /// Whether it removes one fault or one source of traffic.
  [[nodiscard]] bool is_specific() const { return kind <= SuspectKind::traffic; }
};

std::vector<Suspect> list_suspects(const ScenarioFile& file, const Scenario& scenario,
                                   const RunResult& result, const TailAnatomy& anatomy,
                                   const std::vector<LinkSign>& links);

/// The changes that remove every fault and all traffic, except what is at the path `kept`.
std::vector<std::string> removing_all_but(const ScenarioFile& file, const Scenario& scenario,
                                          std::string_view kept);

Scenario read_with(const ScenarioFile& file, const std::vector<std::string>& sets);

}  // namespace racksim
