#include "sim/run/measuring/slo_sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace racksim {
namespace {

double allowed(double share, std::int64_t of) { return std::floor(share * real(of) + 1e-9); }

ObjectiveVerdict judge_with_losses(const Objective& objective, const Series& samples, double completed,
                                   double lost) {
  if (completed == 0) return {objective, lost > 0 ? std::optional{HUGE_VAL} : std::nullopt, false};
  const auto count = real(samples.count());
  // One-token answers have no gaps, so only the losses can miss the objective.
  if (count == 0)
    return lost > 0 ? ObjectiveVerdict{objective, HUGE_VAL, false}
                    : ObjectiveVerdict{objective, std::nullopt, true};
  const double rank = objective.fraction * (count * (completed + lost) / completed - 1);
  if (rank > count - 1) return {objective, HUGE_VAL, false};
  const std::optional<double> value = samples.quantile(lost == 0 ? objective.fraction : rank / (count - 1));
  return {objective, value, value <= objective.limit_s};
}

}  // namespace

bool SloSample::all_ended() const { return std::reduce(outcomes.begin(), outcomes.end()) == offered; }

void SloSample::add_session(EndedSession::Ending ending, double seconds) {
  using enum EndedSession::Ending;
  sessions.completed += ending == completed ? 1 : 0;
  sessions.refused += ending == refused ? 1 : 0;
  sessions.abandoned += ending == abandoned ? 1 : 0;
  sessions.incomplete += ending == incomplete ? 1 : 0;
  if (ending == completed) of(Metric::session).add(seconds, 1);
}

ObjectiveVerdict SloSample::judge(const Objective& objective, const Slo& slo) const {
  const Series& samples = of(objective.metric);
  if (objective.metric != Metric::session) {
    const auto completed = real(count(Outcome::completed));
    const double excused = std::min(real(count(Outcome::rejected)), allowed(slo.max_rejected, offered));
    return judge_with_losses(objective, samples, completed, real(offered) - completed - excused);
  }
  const auto given_up = real(sessions.abandoned + sessions.incomplete);
  if (slo.max_abandoned && given_up > allowed(*slo.max_abandoned, sessions.ended()))
    return {objective, HUGE_VAL, false};
  const double refused = std::max(0.0, real(sessions.refused) - allowed(slo.max_rejected, sessions.ended()));
  const auto overdue =
      real(std::ranges::count_if(unfinished_ages_s, [&](double age_s) { return age_s > objective.limit_s; }));
  return judge_with_losses(objective, samples, real(sessions.completed),
                           refused + overdue + (slo.max_abandoned ? 0 : given_up));
}

}  // namespace racksim
