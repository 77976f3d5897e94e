// An engine's own all-reduce. Its rows fit the engine, or the factors of an architecture that states them.
#include <utility>

#include "models/fabric/collectives/planner.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/system/architecture_reader.hpp"
#include "sim/study/calibrate/problems.hpp"
#include "sim/study/calibrate/testbed.hpp"

namespace racksim::calibrate {
namespace {

struct AllReduceCase {
  std::shared_ptr<Testbed> testbed;
  CollectivePlanner* planner = nullptr;  ///< The testbed's.
  EngineSpec engine;
  Bytes bytes;
};

EngineSpec engine_in(const Measurement& row, const Catalog& catalog) {
  Node name = Node::scalar(row.word("engine"), row.origin_of("engine"));
  return read_engine({&name}, catalog);
}

bool states_collective_factors(const std::string& architecture, const Catalog& catalog) {
  return catalog.has("architectures", architecture) &&
         catalog.entry("architectures", architecture, {}).body.find("collective_latency") != nullptr;
}

}  // namespace

TargetedRows target_all_reduces(const Measurements& rows, const Catalog& catalog,
                                const FitSettings& settings) {
  Testbeds testbeds;
  TargetedRows targeted;
  for (const Measurement* row : rows) {
    const DeviceSpec& device = testbeds.of(*row, catalog, settings)->device();
    Target target{"engines", engine_in(*row, catalog).name, ""};
    if (states_collective_factors(device.architecture.name, catalog))
      target = {"architectures", device.architecture.name, ""};
    targeted.push_back({row, std::move(target), device.name});
  }
  return targeted;
}

Problem all_reduce_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings) {
  Problem problem{.groupings = {"source", "system", "engine", "number of ranks"}, .starts = 7};
  Testbeds testbeds;
  std::vector<AllReduceCase> cases;
  for (const TargetedRow& row : rows) {
    const Measurement& measured = *row.measurement;
    const std::shared_ptr<Testbed>& testbed = testbeds.of(measured, catalog, settings);
    cases.push_back({testbed, &testbed->planner(CollectiveOp::all_reduce), engine_in(measured, catalog),
                     Bytes{measured.number("bytes")}});
    problem.rows.push_back({row, {timed(measured)}, testbed->groups(measured, cases.back().engine.name)});
  }
  const Target& target = rows.front().target;
  const bool of_engine = target.kind == "engines";
  Node body = Node::scalar(target.name);
  if (of_engine) {
    read_engine({&body}, catalog);
  } else {
    read_architecture({&body}, catalog);
  }
  body.erase("base");
  const CatalogEntry& entry = catalog.entry(target.kind, target.name, {});
  const Section& section = of_engine ? engine_section() : architecture_section();
  for (const char* name : {"collective_overhead", "collective_barrier", "collective_efficiency",
                           "collective_latency", "collective_speed"}) {
    if (const Parameter* declared = section.find(name))
      add_key(problem, name, *declared, body, entry, target, settings);
  }
  problem.predict = [=, keys = problem.keys](const KeyValues& values,
                                             const std::vector<std::size_t>& chosen) {
    Node changed = with_values(body, keys, values);
    const OwnCollectives own =
        of_engine ? read_engine({&changed}, catalog).own_collectives : OwnCollectives{};
    const Architecture architecture = of_engine ? Architecture{} : read_architecture({&changed}, catalog);
    std::vector<double> seconds;
    seconds.reserve(chosen.size());
    for (const std::size_t row : chosen) {
      const auto& [testbed, planner, engine, bytes] = cases[row];
      const Collective plan =
          planner->plan(*testbed->system().topology.library, of_engine ? own : engine.own_collectives,
                        of_engine ? testbed->device().architecture : architecture);
      seconds.push_back(plan.time(bytes).total_s());
    }
    return seconds;
  };
  return problem;
}

}  // namespace racksim::calibrate
