#include "sim/study/explain/explain.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/engine/request.hpp"
#include "sim/run/simulation.hpp"
#include "sim/study/explain/upgrades.hpp"

namespace racksim {
namespace {

// Rough shares of the work, for the progress bar.
constexpr double after_baseline = 0.15;
constexpr double after_remedies = 0.9;
constexpr double after_unmasking = 0.95;

Progress part_of(const Progress& whole, double from, double to) {
  return [&whole, from, to](double done) {
    if (whole) whole(from + (to - from) * done);
  };
}

struct Trial {
  std::vector<std::string> sets;
  bool may_not_fit = false;
  Score score;
  bool moves_replicas = false;
  std::string refusal;
};

bool moves_replicas(const Scenario& before, const Scenario& after) {
  const auto keeps = [](const DeploymentSpec& old, const DeploymentSpec& now) {
    return std::ranges::mismatch(old.replicas, now.replicas).in1 == old.replicas.end();
  };
  return !std::ranges::equal(before.deployments, after.deployments, keeps);
}

struct Experiment {
  const ScenarioFile* file;
  const Scenario* scenario;
  Question question;
  std::size_t jobs;

  void run(std::vector<Trial>& trials, const Progress& on_progress) const {
    const auto run_one = [&](std::size_t index, const Progress& report) {
      Trial& trial = trials[index];
      try {
        const Scenario changed = read_with(*file, trial.sets);
        trial.moves_replicas = moves_replicas(*scenario, changed);
        trial.score = score_of(simulate(changed, {.on_progress = report}), question);
      } catch (const InputError& error) {
        if (!trial.may_not_fit) throw;
        trial.refusal = error.without_file();
      }
    };
    for_each_in_parallel(trials.size(), jobs, run_one, on_progress);
  }
};

void observe(const Scenario& scenario, const QuestionChoice& choice, const Progress& on_progress,
             Explanation& found) {
  std::vector<RequestNote> notes;
  std::vector<bool> shares_prefixes(scenario.workloads.size());
  const auto take_note = [&](const Request& request) {
    const auto row = static_cast<std::size_t>(request.ticket.row);
    if (row >= notes.size()) notes.resize(row + 1);
    notes[row] = {request.first_token_causes.seconds(), request.arrival.seconds(), request.queued.seconds()};
    if (request.ask.prefix) shares_prefixes[request.ticket.workload] = true;
  };
  RunOptions options{.keep_rows = true};
  options.on_progress = part_of(on_progress, 0, 0.5);
  options.on_completed = std::ref(take_note);
  found.result = simulate(scenario, options);
  found.question = settle_question(choice, found.result);
  found.baseline = score_of(found.result, found.question);
  found.anatomy = dissect_tail(scenario, found.result, found.question, notes);
  found.waits = trace_waits(scenario, found.result, found.question, found.anatomy.tail_rows, notes,
                            part_of(on_progress, 0.5, 1));
  found.shares_prefixes = shares_prefixes[found.question.workload];
  found.devices = device_signs(scenario, found.result, found.anatomy.slow);
  found.faults_in_tail = fault_signs(found.result, found.anatomy.slow);
  found.faults_in_losses = fault_signs(found.result, found.anatomy.lost);
}

/// Where removing everything beats every single removal, each suspect that seemed harmless is run on its own.
void unmask(const Experiment& experiment, const Progress& on_progress, Explanation& found) {
  std::vector<Remedy>& remedies = found.remedies;
  const auto together = std::ranges::find_if(remedies, &Remedy::removes_several);
  if (together == remedies.end() || !together->change.matters()) return;
  const auto falls_short = [&](const Score& score) {
    return difference(score, together->score, found.noise).matters();
  };
  std::vector<Remedy*> doubted;
  std::vector<Trial> trials;
  for (Remedy& remedy : remedies) {
    if (!remedy.suspect.is_specific()) continue;
    if (remedy.change.matters() && !falls_short(remedy.score)) return;
    if (remedy.change.matters()) continue;
    doubted.push_back(&remedy);
    trials.push_back({removing_all_but(*experiment.file, *experiment.scenario, {remedy.suspect.path})});
  }
  experiment.run(trials, on_progress);
  for (std::size_t index = 0; index < trials.size(); ++index) {
    Remedy& remedy = *doubted[index];
    remedy.masked = falls_short(trials[index].score);
    remedy.inert = remedy.change.p99 == Effect::none &&
                   difference(trials[index].score, together->score, found.noise).p99 == Effect::none;
  }
}

/// A joint removal must not take what was cleared, so it is run again without that. If only the removal of
/// everything matters, nothing is cleared after all.
void spare_the_cleared(const Experiment& experiment, const Progress& on_progress, Explanation& found) {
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
    std::vector<Trial> trials{{removing_all_but(*experiment.file, *experiment.scenario, cleared)}};
    experiment.run(trials, on_progress);
    const Trial& trial = trials.front();
    Remedy fewer{together->suspect, trial.score, difference(found.baseline, trial.score, found.noise),
                 trial.moves_replicas};
    fewer.suspect.action = fmt::format("remove the {} that do harm", harmful);
    fewer.suspect.sets = trial.sets;
    if (fewer.change.matters()) *together = std::move(fewer);
  }
  if (one_removal_matters || !together->cleared || !together->change.matters()) return;
  for (Remedy& remedy : found.remedies) {
    if (remedy.suspect.kind != SuspectKind::heat) remedy.cleared = false;
  }
}

}  // namespace

Explanation explain(const ScenarioFile& file, const Scenario& scenario, const QuestionChoice& choice,
                    std::size_t jobs, const Progress& on_progress) {
  Explanation found;
  observe(scenario, choice, part_of(on_progress, 0, after_baseline), found);
  const std::vector<LinkSign> links = link_signs(scenario, found.result, found.anatomy.slow);
  if (!links.empty()) found.links.push_back(links.front());
  if (const auto own = std::ranges::find(links, true, &LinkSign::at_replica);
      own != links.end() && own != links.begin()) {
    found.links.push_back(*own);
  }

  std::vector<Suspect> suspects = list_suspects(file, scenario, found.result);
  std::ranges::move(list_upgrades(scenario, found, links), std::back_inserter(suspects));
  std::vector<Trial> trials;
  trials.reserve(placebo_runs + suspects.size());
  for (std::size_t index = 0; index < placebo_runs; ++index) trials.push_back({{placebo(scenario, index)}});
  for (const Suspect& suspect : suspects) trials.push_back({suspect.sets, true});
  const Experiment experiment{&file, &scenario, found.question, jobs};
  experiment.run(trials, part_of(on_progress, after_baseline, after_remedies));

  std::array<Score, placebo_runs> placebos;
  std::ranges::transform(std::span{trials}.first(placebo_runs), placebos.begin(), &Trial::score);
  found.noise = measure_noise(found.baseline, placebos);
  for (std::size_t index = 0; index < suspects.size(); ++index) {
    const Trial& trial = trials[placebo_runs + index];
    if (trial.refusal.empty()) {
      found.remedies.push_back({suspects[index], trial.score,
                                difference(found.baseline, trial.score, found.noise), trial.moves_replicas});
    } else {
      found.untried.push_back({suspects[index], trial.refusal});
    }
  }
  unmask(experiment, part_of(on_progress, after_remedies, after_unmasking), found);
  assign_blame(found.remedies, found.baseline, found.noise);
  spare_the_cleared(experiment, part_of(on_progress, after_unmasking, 1), found);
  rank_remedies(found.remedies, found.baseline, found.noise);
  return found;
}

}  // namespace racksim
