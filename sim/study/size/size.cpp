#include "sim/study/size/size.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "sim/study/size/caveats.hpp"
#include "sim/study/size/system_search.hpp"

namespace racksim::sizing {
namespace {

void require_slo(const Platform& platform) {
  if (!platform.objectives().empty()) return;
  throw InputError{platform.sample()->origin,
                   "size needs a workload of '{}' with an 'slo', such as {{latency: {{p99: 100 ms}}}}",
                   platform.subject().space.deployment};
}

void require_cost(const Platform& platform, Cost cost) {
  const Topology& topology = platform.sample()->topology;
  const Origin flag{fmt::format("--minimise {}", cost_names.at(static_cast<std::size_t>(cost)))};
  for (const NodeSpec& node : topology.nodes) {
    if (!node.device) continue;
    if (!node.device->power && (cost == Cost::watts || (cost == Cost::dollars && topology.usd_per_kwh))) {
      throw InputError{flag, "the power of {} on {} is not known; give its model a 'power'", node.name,
                       platform.name()};
    }
    if (!node.usd_per_hour && cost == Cost::dollars) {
      throw InputError{
          flag,
          "{} on {} has no price; give its node a 'price', such as 2.5 USD/h, or a 'purchase_price', in "
          "the scenario's system or in a system of your --catalog. An 'energy_price' sets a preset's "
          "estimate aside",
          node.name, platform.name()};
    }
  }
}

/// Adds seeds until every layout that is on the front and meets the SLOs has them all, and the first
/// is confirmed. Leaves `evaluations` ranked.
std::vector<std::size_t> confirm_front(const Experiment& experiment, const Question& question,
                                       std::vector<Evaluation*>& evaluations) {
  while (true) {
    std::ranges::stable_sort(evaluations, [&](const Evaluation* one, const Evaluation* other) {
      return ranks_before(*one, *other, question.options.cost);
    });
    std::vector<std::size_t> front = pareto_front({evaluations.begin(), evaluations.end()});
    std::vector<Evaluation*> unsure;
    for (const std::size_t index : front) {
      if (evaluations[index]->meets() && evaluations[index]->verdicts.size() < question.options.replications)
        unsure.push_back(evaluations[index]);
    }
    const auto winner = std::ranges::find_if(evaluations, &Evaluation::meets);
    if (!unsure.empty()) {
      add_seeds(experiment, question, unsure, 1);
    } else if (winner == evaluations.end() || (*winner)->is_confirmed()) {
      return front;
    } else {
      confirm(experiment, question, **winner);
    }
  }
}

void pick(Study& study) {
  const std::vector<Evaluation>& evaluations = study.evaluations;
  for (std::size_t index = 0; index < evaluations.size(); ++index) {
    const Evaluation& evaluation = evaluations[index];
    if (!evaluation.meets() && !study.winner) study.misses.push_back(index);
    if (!evaluation.is_confirmed()) continue;
    if (!study.winner) study.winner = index;
    auto& best = std::ranges::find(study.systems, evaluation.system, &SystemSearched::name)->best;
    if (!best) best = index;
  }
  std::ranges::stable_sort(study.misses, {}, [&](std::size_t index) {
    double goodput = 0;
    for (const WorkloadSummary& workload : evaluations[index].result.workloads)
      goodput += workload.goodput_per_s.value_or(0);
    return std::pair{evaluations[index].worst().ratio, -goodput};
  });
}

[[noreturn]] void refuse_empty(const Question& question, const Study& study) {
  std::string reasons;
  for (const SystemSearched& system : study.systems) {
    if (system.skipped.empty()) continue;
    const auto& [what, why] = *system.skipped.begin();
    reasons += fmt::format("\n  on {}, {}: {}", system.name, what, why);
  }
  throw InputError{{question.subject.written().origin.file},
                   "no layout fits; raise --max-copies or widen the search" + reasons};
}

}  // namespace

Study find_size(const Question& question, const Experiment& experiment) {
  const Options& options = question.options;
  if (question.subject.space.max_copies)
    layouts::require_free_system(question.subject.written(), "--max-copies");
  if (!options.systems.empty()) layouts::require_free_system(question.subject.written(), "--system");
  std::deque<Platform> platforms;
  for (const std::string& preset : options.systems.empty() ? std::vector<std::string>{""} : options.systems) {
    const Platform& platform = platforms.emplace_back(question.subject, preset);
    if (std::ranges::count(platforms, platform.name(), &Platform::name) > 1)
      throw InputError{{"--system"}, "'{}' is given twice", preset};
    if (!platform.sample()) continue;
    require_slo(platform);
    require_cost(platform, options.cost);
  }

  Study study{options, question.subject.space.deployment};
  std::deque<Evaluator> evaluators;
  std::vector<Evaluation*> evaluations;
  constexpr double before_confirming = 0.9;
  const double share_of_each = before_confirming / real(platforms.size());
  for (const Platform& platform : platforms) {
    const double done = share_of_each * real(study.systems.size());
    const Designs designs = list_designs(platform, experiment.stage(done, done));
    Evaluator& evaluator = evaluators.emplace_back(experiment, question, platform, designs.offered_per_s);
    search_system(platform, designs, evaluator,
                  [&](double share) { experiment.report(done + share * share_of_each); });
    SystemSearched searched{platform.name(), platform.most_copies(), {}, designs.skipped};
    for (const Design& design : designs.designs) searched.designs.push_back(design.smallest);
    searched.skipped.insert(evaluator.skipped().begin(), evaluator.skipped().end());
    study.systems.push_back(std::move(searched));
    std::ranges::copy(evaluator.evaluations(), std::back_inserter(evaluations));
  }
  if (evaluations.empty()) refuse_empty(question, study);

  study.front = confirm_front(experiment, question, evaluations);
  for (Evaluation* evaluation : evaluations) study.evaluations.push_back(std::move(*evaluation));
  pick(study);
  if (study.winner)
    study.winner_as_written =
        *experiment.run_one(with_changes(*question.subject.file, study.evaluations[*study.winner].changes))
             .result;
  for (const Platform& platform : platforms) add_caveats(platform, study);
  experiment.report(1);
  return study;
}

}  // namespace racksim::sizing
