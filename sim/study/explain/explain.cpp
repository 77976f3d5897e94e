#include "sim/study/explain/explain.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/engine/request.hpp"
#include "sim/study/explain/upgrades.hpp"

namespace racksim::explain {
namespace {

// Rough shares of the work, for the progress bar.
constexpr double after_baseline = 0.15;
constexpr double after_remedies = 0.9;
constexpr double after_unmasking = 0.95;

bool moves_replicas(const Scenario& before, const Scenario& after) {
  const auto keeps = [](const DeploymentSpec& old, const DeploymentSpec& now) {
    return std::ranges::mismatch(old.replicas, now.replicas).in1 == old.replicas.end();
  };
  return !std::ranges::equal(before.deployments, after.deployments, keeps);
}

Variant with_sets(const ScenarioFile& file, std::vector<std::string> sets,
                  Tolerate tolerate = Tolerate::nothing) {
  return {[&file, sets = std::move(sets)](std::uint64_t /*replication*/) { return read_with(file, sets); },
          tolerate};
}

Remedy remedy_of(Suspect suspect, const RunResult& result, const ScenarioFile& file, const Scenario& scenario,
                 const Explanation& found) {
  const Score score = score_of(result, found.question);
  const bool moves = moves_replicas(scenario, read_with(file, suspect.sets));
  return {std::move(suspect), score, difference(found.baseline, score, found.noise), moves};
}

void observe(const Scenario& scenario, const QuestionChoice& choice, const Experiment& experiment,
             Explanation& found) {
  std::vector<RequestNote> notes;
  std::vector<bool> shares_prefixes(scenario.workloads.size());
  const auto take_note = [&](const Request& request) {
    const auto row = static_cast<std::size_t>(request.ticket.row);
    if (row >= notes.size()) notes.resize(row + 1);
    notes[row] = {request.first_token_causes.seconds(),
                  (request.prefill_causes ? *request.prefill_causes : request.first_token_causes).seconds(),
                  request.arrival.seconds(), request.queued.seconds()};
    if (request.shape.prefix) shares_prefixes[request.ticket.workload] = true;
  };
  Experiment noting = experiment.stage(0, 0.5);
  noting.options = {.keep_rows = true, .on_completed = std::ref(take_note)};
  found.result = noting.run_as_given(scenario);
  found.question = settle_question(choice, found.result);
  found.baseline = score_of(found.result, found.question);
  found.anatomy = dissect_tail(scenario, found.result, found.question, notes);
  found.waits = trace_waits(scenario, found.result, found.question, found.anatomy.tail_rows, notes,
                            experiment.stage(0.5, 1));
  found.shares_prefixes = shares_prefixes[found.question.workload];
  found.devices = device_signs(scenario, found.result, found.anatomy.slow);
  found.faults_in_tail = fault_signs(found.result, found.anatomy.slow);
  found.faults_in_losses = fault_signs(found.result, found.anatomy.lost);
}

/// Where removing everything beats every single removal, each suspect that seemed harmless is run on its own.
void unmask(const ScenarioFile& file, const Scenario& scenario, const Experiment& experiment,
            Explanation& found) {
  std::vector<Remedy>& remedies = found.remedies;
  const auto together = std::ranges::find_if(remedies, &Remedy::removes_several);
  if (together == remedies.end() || !together->change.matters()) return;
  const auto falls_short = [&](const Score& score) {
    return difference(score, together->score, found.noise).matters();
  };
  std::vector<Remedy*> doubted;
  std::vector<Variant> variants;
  for (Remedy& remedy : remedies) {
    if (!remedy.suspect.is_specific()) continue;
    if (remedy.change.matters() && !falls_short(remedy.score)) return;
    if (remedy.change.matters()) continue;
    doubted.push_back(&remedy);
    variants.push_back(with_sets(file, removing_all_but(file, scenario, {remedy.suspect.path})));
  }
  const std::vector<Trial> trials = experiment.run(variants);
  for (std::size_t index = 0; index < trials.size(); ++index) {
    Remedy& remedy = *doubted[index];
    const Score alone = score_of(*trials[index].result, found.question);
    remedy.masked = falls_short(alone);
    remedy.inert = remedy.change.p99 == Effect::none &&
                   difference(alone, together->score, found.noise).p99 == Effect::none;
  }
}

/// A joint removal must not take what was cleared, so it is run again without that. If only the removal of
/// everything matters, nothing is cleared after all.
void spare_the_cleared(const ScenarioFile& file, const Scenario& scenario, const Experiment& experiment,
                       Explanation& found) {
  const auto together = std::ranges::find_if(found.remedies, &Remedy::removes_several);
  if (together == found.remedies.end() || !together->cleared) return;
  std::vector<std::string> cleared;
  std::int64_t harmful = 0;
  bool one_removal_matters = false;
  for (const Remedy& remedy : found.remedies) {
    if (!remedy.suspect.is_specific()) continue;
    if (remedy.cleared) cleared.push_back(remedy.suspect.path);
    harmful += remedy.cleared ? 0 : 1;
    one_removal_matters = one_removal_matters || remedy.change.matters();
  }
  if (harmful > 1) {
    Suspect suspect = together->suspect;
    suspect.action = fmt::format("remove the {} that do harm", harmful);
    suspect.sets = removing_all_but(file, scenario, cleared);
    const std::vector<Trial> trials = experiment.run({with_sets(file, suspect.sets)});
    Remedy fewer = remedy_of(std::move(suspect), *trials.front().result, file, scenario, found);
    if (fewer.change.matters()) *together = std::move(fewer);
  }
  if (one_removal_matters || !together->cleared || !together->change.matters()) return;
  for (Remedy& remedy : found.remedies) {
    if (remedy.suspect.kind != SuspectKind::heat) remedy.cleared = false;
  }
}

}  // namespace

Explanation explain(const ScenarioFile& file, const Scenario& scenario, const QuestionChoice& choice,
                    const Experiment& experiment) {
  Explanation found;
  observe(scenario, choice, experiment.stage(0, after_baseline), found);
  const std::vector<LinkSign> links = link_signs(scenario, found.result, found.anatomy.slow);
  if (!links.empty()) found.links.push_back(links.front());
  if (const auto own = std::ranges::find(links, true, &LinkSign::at_replica);
      own != links.end() && own != links.begin()) {
    found.links.push_back(*own);
  }

  std::vector<Suspect> suspects = list_suspects(file, scenario, found.result);
  std::ranges::move(list_upgrades(scenario, found, links), std::back_inserter(suspects));
  std::vector<Variant> variants;
  variants.reserve(placebo_runs + suspects.size());
  for (std::size_t index = 0; index < placebo_runs; ++index)
    variants.push_back(with_sets(file, {placebo(scenario, index)}));
  for (const Suspect& suspect : suspects)
    variants.push_back(with_sets(file, suspect.sets, Tolerate::input_errors));
  const std::vector<Trial> trials = experiment.stage(after_baseline, after_remedies).run(variants);

  std::array<Score, placebo_runs> placebos;
  for (std::size_t index = 0; index < placebo_runs; ++index)
    placebos.at(index) = score_of(*trials[index].result, found.question);
  found.noise = measure_noise(found.baseline, placebos);
  for (std::size_t index = 0; index < suspects.size(); ++index) {
    const Trial& trial = trials[placebo_runs + index];
    if (trial.result) {
      found.remedies.push_back(remedy_of(suspects[index], *trial.result, file, scenario, found));
    } else {
      found.untried.push_back({suspects[index], trial.error});
    }
  }
  unmask(file, scenario, experiment.stage(after_remedies, after_unmasking), found);
  assign_blame(found.remedies, found.baseline, found.noise);
  spare_the_cleared(file, scenario, experiment.stage(after_unmasking, 1), found);
  rank_remedies(found.remedies, found.baseline, found.noise);
  return found;
}

}  // namespace racksim::explain
