#include "sim/study/size/evaluator.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/mapped.hpp"
#include "sim/study/run_length.hpp"

namespace racksim::sizing {
namespace {

/// A layout that a rack cannot power is no answer, whatever its latency.
SloVerdict verdict_on(const RunResult& result) {
  SloVerdict verdict = slo_verdict(result);
  const double drawn = result.power ? 1 - result.power->headroom.value_or(1) : 0;
  if (drawn > std::max(1.0, verdict.ratio)) {
    verdict.ratio = drawn;
    verdict.binding = "system.power_budget";
  }
  return verdict;
}

}  // namespace

Evaluation* Evaluator::run(const Design& design, const Layout& layout) {
  {
    const std::scoped_lock lock{mutex_};
    if (const auto known = evaluations_.find(layout); known != evaluations_.end()) return &known->second;
  }
  Evaluation evaluation{layout, platform_->name(), platform_->copies(layout), platform_->devices(layout)};
  for (std::vector<Change>& changes : platform_->changes_on_faults(layout)) {
    Trial trial =
        experiment_.run_one(with_changes(*question_->subject.file, changes, Tolerate::input_errors));
    if (!trial.result) {
      const std::scoped_lock lock{mutex_};
      skipped_.emplace(describe(layout), trial.error);
      return nullptr;
    }
    const SloVerdict verdict = verdict_on(*trial.result);
    if (!evaluation.verdicts.empty() && verdict.ratio <= evaluation.worst().ratio) continue;
    evaluation.changes = std::move(changes);
    evaluation.result = std::move(*trial.result);
    evaluation.verdicts = {verdict};
  }
  for (std::size_t pool = 0; offered_per_s_ && pool < layout.size(); ++pool) {
    const double capacity = design.capacity_per_s[pool] * real(layout[pool].replicas);
    evaluation.rough_load = std::max(evaluation.rough_load.value_or(0), *offered_per_s_ / capacity);
  }
  const std::scoped_lock lock{mutex_};
  return &evaluations_.emplace(layout, std::move(evaluation)).first->second;
}

bool Evaluator::meets(const Design& design, const Layout& layout) {
  const Evaluation* evaluation = run(design, layout);
  return evaluation != nullptr && evaluation->meets();
}

std::vector<Evaluation*> Evaluator::evaluations() {
  return mapped(evaluations_, [](auto& entry) { return &entry.second; });
}

void add_seeds(const Experiment& experiment, const Question& question,
               const std::vector<Evaluation*>& evaluations, std::size_t more) {
  std::vector<std::pair<Evaluation*, std::size_t>> runs;
  for (Evaluation* evaluation : evaluations) {
    const std::size_t done = evaluation->verdicts.size();
    evaluation->verdicts.resize(std::min(done + more, question.options.replications));
    for (std::size_t seed = done; seed < evaluation->verdicts.size(); ++seed)
      runs.emplace_back(evaluation, seed);
  }
  const Experiment runner = experiment.for_verdicts();
  runner.for_each(runs.size(), [&](std::size_t index, const Progress&) {
    const auto [evaluation, seed] = runs[index];
    evaluation->verdicts[seed] =
        verdict_on(*runner.run_one(with_changes(*question.subject.file, evaluation->changes), seed).result);
  });
}

void confirm(const Experiment& experiment, const Question& question, Evaluation& evaluation) {
  if (!evaluation.confirmations.empty()) return;
  const std::size_t replications = question.options.replications;
  const Seeds fresh{replications, confirming_seeds(replications)};
  const Variant variant = with_changes(*question.subject.file, evaluation.changes);
  for (const Trial& trial : experiment.for_verdicts(confirming_length).run({variant}, fresh))
    evaluation.confirmations.push_back(verdict_on(*trial.result));
}

}  // namespace racksim::sizing
