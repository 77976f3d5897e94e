#include <algorithm>
#include <map>
#include <memory>

#include "models/fabric/collectives/planner.hpp"
#include "sim/core/text.hpp"
#include "sim/input/system/library_reader.hpp"
#include "sim/study/calibrate/entry_file.hpp"
#include "sim/study/calibrate/problems.hpp"
#include "sim/study/calibrate/testbed.hpp"

namespace racksim::calibrate {
namespace {

struct LibraryKey {
  std::string_view path;
  double start;
  double most = Bounds{}.most;
};

// The declared defaults are an ideal library's, from which no protocol would ever be chosen over another. A
// fresh fit starts from figures like those of NCCL's own cost model. A protocol's flags bound its efficiency.
constexpr auto library_keys = std::to_array<LibraryKey>({{"launch", 6.6e-6},
                                                         {"network_peer_overhead", 2e-6},
                                                         {"network_peer_rate", 30e9},
                                                         {"domain_rate", 400e9},
                                                         {"simple.network_efficiency", 0.95},
                                                         {"ll128.network_efficiency", 0.75, 120.0 / 128},
                                                         {"ll.network_efficiency", 0.25, 0.5},
                                                         {"peer_overhead", 0.2e-6},
                                                         {"memory_passes", 1},
                                                         {"simple.setup", 20e-6},
                                                         {"simple.step", 2.6e-6},
                                                         {"simple.network_step", 11.5e-6},
                                                         {"simple.efficiency", 0.95},
                                                         {"ll128.setup", 7.4e-6},
                                                         {"ll128.step", 1.1e-6},
                                                         {"ll128.network_step", 1.5e-6},
                                                         {"ll128.efficiency", 0.75, 120.0 / 128},
                                                         {"ll.step", 0.2e-6},
                                                         {"ll.network_step", 0.2e-6},
                                                         {"ll.efficiency", 0.4, 0.5},
                                                         {"tree.efficiency", 0.9},
                                                         {"tree.network_fill", 50e-6},
                                                         {"in_switch.network_fill", 50e-6},
                                                         {"direct.setup", 1e-6},
                                                         {"direct.efficiency", 0.95},
                                                         {"hierarchical.efficiency", 0.9},
                                                         {"in_switch.setup", 25e-6},
                                                         {"in_switch.efficiency", 0.85}});

const Parameter& declaration_of(std::string_view path) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) return *library_section().find(path);
  const bool protocol = std::ranges::count(collective_protocol_names, path.substr(0, dot)) > 0;
  return *(protocol ? library_protocol_section() : library_algorithm_section()).find(path.substr(dot + 1));
}

struct Case {
  std::shared_ptr<Testbed> testbed;
  CollectivePlanner* planner = nullptr;  ///< The testbed's.
  std::optional<CollectiveAlgorithm> algorithm;
  Bytes bytes;
};

std::optional<CollectiveAlgorithm> algorithm_in(const Measurement& row, const CollectiveTask& task) {
  if (!row.has("algorithm")) return std::nullopt;
  const auto algorithm = static_cast<CollectiveAlgorithm>(
      choice_in(row, "algorithm", {collective_algorithm_names.begin(), collective_algorithm_names.end()}));
  if (const auto why = obstacle(algorithm, task)) throw InputError{row.origin_of("algorithm"), *why};
  return algorithm;
}

CollectiveOp op_in(const Measurement& row) {
  return static_cast<CollectiveOp>(
      choice_in(row, "op", {collective_op_names.begin(), collective_op_names.end()}));
}

/// A library that is based on another says in which constants it differs, and only those are fitted.
void add_keys(Problem& problem, const Node& body, const Catalog& catalog, const FitSettings& settings) {
  const Target& target = problem.rows.front().row.target;
  const CatalogEntry& entry = catalog.entry(target.kind, target.name, {});
  const Node written = whole_entry(catalog, target.kind, target.name);
  const auto stated = [&](const LibraryKey& key) { return find_path(written, key.path) != nullptr; };
  const bool only_stated = written.find("base") != nullptr && std::ranges::any_of(library_keys, stated);
  for (const LibraryKey& key : library_keys) {
    if (only_stated && !stated(key)) continue;
    const std::size_t before = problem.keys.size();
    add_key(problem, std::string{key.path}, declaration_of(key.path), body, entry, target, settings);
    if (problem.keys.size() == before) continue;
    FitKey& added = problem.keys.back();
    added.bounds.most = std::min(added.bounds.most, key.most);
    if (settings.fresh || added.start == 0) added.start = key.start;
  }
}

}  // namespace

TargetedRows target_collectives(const Measurements& rows, const Catalog& catalog,
                                const FitSettings& settings) {
  Testbeds testbeds;
  TargetedRows targeted;
  for (const Measurement* row : rows) {
    const Testbed& testbed = *testbeds.of(*row, catalog, settings);
    op_in(*row);
    targeted.push_back(
        {row, {"libraries", testbed.system().topology.library->name, ""}, testbed.device().name});
  }
  return targeted;
}

Problem collective_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings) {
  // The fastest of several lines has local minima.
  Problem problem{.groupings = {"source", "system", "op", "number of ranks"}, .starts = 7};
  Testbeds testbeds;
  std::vector<Case> cases;
  for (const TargetedRow& row : rows) {
    const Measurement& measured = *row.measurement;
    const std::shared_ptr<Testbed>& testbed = testbeds.of(measured, catalog, settings);
    const CollectiveTask task = testbed->task(op_in(measured));
    cases.push_back(
        {testbed, &testbed->planner(task.op), algorithm_in(measured, task), Bytes{measured.number("bytes")}});
    problem.rows.push_back(
        {row, {timed(measured)}, testbed->groups(measured, lower_case(measured.word("op")))});
  }
  Node body = Node::scalar(rows.front().target.name);
  read_library({&body}, catalog);
  body.erase("base");
  add_keys(problem, body, catalog, settings);
  problem.predict = [=, keys = problem.keys](const KeyValues& values,
                                             const std::vector<std::size_t>& chosen) {
    Node changed = with_values(body, keys, values);
    const auto library = read_library({&changed}, catalog);
    std::map<std::pair<const CollectivePlanner*, std::optional<CollectiveAlgorithm>>, Collective> plans;
    std::vector<double> seconds;
    seconds.reserve(chosen.size());
    for (const std::size_t row : chosen) {
      const auto& [testbed, planner, algorithm, bytes] = cases[row];
      const auto [plan, is_new] = plans.try_emplace({planner, algorithm});
      if (is_new) plan->second = algorithm ? planner->forced(*library, *algorithm) : planner->plan(*library);
      seconds.push_back(plan->second.time(bytes).total_s());
    }
    return seconds;
  };
  return problem;
}

}  // namespace racksim::calibrate
