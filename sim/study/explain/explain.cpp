#include "sim/study/explain/explain.hpp"

#include <algorithm>

#include "sim/run/simulation.hpp"

namespace racksim {
namespace {

// Rough shares of the work, for the progress bar.
constexpr double after_baseline = 0.1;
constexpr double after_remedies = 0.9;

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
  std::vector<CauseSeconds> first_token;
  const auto keep_first_token = [&](const Request& request) {
    const auto row = static_cast<std::size_t>(request.ticket.row);
    if (row >= first_token.size()) first_token.resize(row + 1);
    first_token[row] = request.first_token_causes.seconds();
  };
  found.result =
      simulate(scenario, {.keep_rows = true, .on_progress = on_progress, .on_completed = keep_first_token});
  found.question = settle_question(choice, found.result);
  found.baseline = score_of(found.result, found.question);
  found.anatomy = dissect_tail(scenario, found.result, found.question, first_token);
  found.devices = device_signs(scenario, found.result, found.anatomy.slow);
  found.faults_in_tail = fault_signs(found.result, found.anatomy.slow);
  found.faults_in_losses = fault_signs(found.result, found.anatomy.lost);
}

/// Where removing everything beats every single removal, each suspect that seemed harmless is run on its own.
void unmask(const Experiment& experiment, const Progress& on_progress, Explanation& found) {
  std::vector<Remedy>& remedies = found.remedies;
  const auto together = std::ranges::find(remedies, SuspectKind::together,
                                          [](const Remedy& remedy) { return remedy.suspect.kind; });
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
    trials.push_back({removing_all_but(*experiment.file, *experiment.scenario, remedy.suspect.path)});
  }
  experiment.run(trials, on_progress);
  for (std::size_t index = 0; index < trials.size(); ++index)
    doubted[index]->masked = falls_short(trials[index].score);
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

  const std::vector<Suspect> suspects = list_suspects(file, scenario, found.result, found.anatomy, links);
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
  unmask(experiment, part_of(on_progress, after_remedies, 1), found);
  rank_remedies(found.remedies, found.baseline, found.noise);
  return found;
}

}  // namespace racksim
