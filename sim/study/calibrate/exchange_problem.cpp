#include <fmt/core.h>

#include "models/fabric/collectives/expert_exchange.hpp"
#include "sim/input/deployment/exchange_reader.hpp"
#include "sim/study/calibrate/problems.hpp"
#include "sim/study/calibrate/testbed.hpp"

namespace racksim::calibrate {
namespace {

struct ExchangeCase {
  ExpertExchange exchange;
  ExchangePhase phase;
  ExchangeLoad load;
};

ExchangeLibrary library_in(const Measurement& row, const Catalog& catalog) {
  Node name = Node::scalar(row.word("library"), row.origin_of("library"));
  ExchangeLibrary library = read_exchange_library({&name}, catalog);
  if (library.copies == TokenCopies::all)
    throw InputError{row.origin_of("library"),
                     "has no constants of its own; fit the collectives that it runs"};
  return library;
}

ExchangeCase exchange_case(const Measurement& row, const Testbed& testbed, const ExchangeLibrary& library) {
  const ExpertRouting routing{row.number_or("experts", usual_experts), row.number("topk"), 1,
                              row.has("routing") && choice_in(row, "routing", {"random", "balanced"}) == 1};
  if (routing.topk > std::min(routing.experts, 1e5))
    throw InputError{row.origin_of("topk"), "is more than the experts"};
  ExchangeCase made{
      {testbed.fabric(), testbed.system().topology, library.copies, testbed.ranks(), routing},
      static_cast<ExchangePhase>(
          choice_in(row, "phase", {exchange_phase_names.begin(), exchange_phase_names.end()})),
      {row.number("tokens_per_rank"), row.number("tokens_per_rank"), row.number("hidden"),
       static_cast<Precision>(choice_in(row, "dtype", {precision_names.begin(), precision_names.end()}))}};
  if (made.exchange.domains() > 1 && !library.crosses_network)
    throw InputError{row.origin_of("ranks"), network_refusal(library)};
  return made;
}

}  // namespace

TargetedRows target_exchanges(const Measurements& rows, const Catalog& catalog, const FitSettings& settings) {
  Testbeds testbeds;
  TargetedRows targeted;
  for (const Measurement* row : rows)
    targeted.push_back({row,
                        {"exchanges", library_in(*row, catalog).name, ""},
                        testbeds.of(*row, catalog, settings)->device().name});
  return targeted;
}

Problem exchange_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings) {
  // Each phase has its own constants, so neither can be left out.
  Problem problem{.groupings = {"source", "system", "number of tokens"}, .starts = 3};
  const Target& target = rows.front().target;
  Node body = Node::scalar(target.name);
  const ExchangeLibrary present = read_exchange_library({&body}, catalog);
  body.erase("base");
  Testbeds testbeds;
  std::vector<ExchangeCase> cases;
  for (const TargetedRow& row : rows) {
    const Measurement& measured = *row.measurement;
    const Testbed& testbed = *testbeds.of(measured, catalog, settings);
    cases.push_back(exchange_case(measured, testbed, present));
    problem.rows.push_back({row,
                            {timed(measured)},
                            testbed.groups(measured, fmt::format("{} tokens", cases.back().load.tokens))});
  }
  const CatalogEntry& entry = catalog.entry(target.kind, target.name, {});
  for (const std::string_view phase : exchange_phase_names) {
    for (const Parameter& key : exchange_phase_section().keys)
      add_key(problem, fmt::format("{}.{}", phase, key.name), key, body, entry, target, settings);
  }
  problem.predict = [=, keys = problem.keys](const KeyValues& values,
                                             const std::vector<std::size_t>& chosen) {
    Node changed = with_values(body, keys, values);
    const ExchangeLibrary library = read_exchange_library({&changed}, catalog);
    std::vector<double> seconds;
    seconds.reserve(chosen.size());
    for (const std::size_t row : chosen)
      seconds.push_back(cases[row].exchange.time(library, cases[row].phase, cases[row].load).total_s());
    return seconds;
  };
  return problem;
}

}  // namespace racksim::calibrate
