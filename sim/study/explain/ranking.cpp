#include "sim/study/explain/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace racksim {
namespace {

constexpr double large_change = 0.05;
/// Further losses up to this share cannot flatter a p99 by much.
constexpr double tolerated_loss = 0.001;
/// Past this share, the p99 of all requests is a lost one.
constexpr double unbounded_loss = 0.01;

Effect effect_of(double change, double gain, double harm) {
  if (change < -gain) return Effect::better;
  return change > harm ? Effect::worse : Effect::within_noise;
}

int standing(const Remedy& remedy) {
  const Difference& change = remedy.change;
  if (change.helps()) return 0;
  if (remedy.masked) return 1;
  if (change.p99 == Effect::worse || change.lost == Effect::worse) return 4;
  return change.p99 == Effect::none ? 3 : 2;
}

double crippling_loss(const Remedy& remedy, const Score& baseline) {
  const bool moved = remedy.change.lost == Effect::better || remedy.change.lost == Effect::worse;
  const double lost = (moved ? remedy.score : baseline).lost_share();
  return lost > unbounded_loss ? lost : 0;
}

/// Heat is only the mechanism if the removal of one fault ends most of the throttling and does as well.
bool heat_has_a_cause(const Remedy& heat, const std::vector<Remedy>& remedies, const Score& baseline,
                      const Noise& noise) {
  return std::ranges::any_of(remedies, [&](const Remedy& other) {
    return other.suspect.is_specific() && other.change.matters() &&
           other.score.throttle_s <= baseline.throttle_s / 2 &&
           !difference(other.score, heat.score, noise).matters();
  });
}

}  // namespace

Difference difference(const Score& before, const Score& after, const Noise& noise) {
  const auto same = [](std::optional<double> a, std::optional<double> b) {
    return std::abs(a.value_or(0) - b.value_or(0)) <= 1e-9 * a.value_or(0);
  };
  if (same(before.p99_s, after.p99_s) && same(before.mean_s, after.mean_s) && before.lost == after.lost)
    return {};
  const double slower = after.slower_than(before);
  const Effect lost = before.lost == after.lost
                          ? Effect::none
                          : effect_of(after.lost_share() - before.lost_share(), noise.lost_share,
                                      std::max(noise.lost_share, tolerated_loss));
  return {effect_of(slower, noise.log_p99, noise.log_p99), lost,
          std::abs(std::expm1(slower)) >= large_change};
}

void rank_remedies(std::vector<Remedy>& remedies, const Score& baseline, const Noise& noise) {
  for (Remedy& remedy : remedies) {
    if (remedy.suspect.is_specific()) remedy.blamed = remedy.masked || remedy.change.matters();
    if (remedy.suspect.kind == SuspectKind::heat)
      remedy.blamed = remedy.change.matters() && !heat_has_a_cause(remedy, remedies, baseline, noise);
  }
  std::ranges::stable_sort(remedies, {}, [&](const Remedy& remedy) {
    return std::tuple{standing(remedy), crippling_loss(remedy, baseline),
                      remedy.score.p99_s.value_or(HUGE_VAL)};
  });
  // A specific remedy passes each general one that is no better than it beyond the noise.
  const auto passes = [&](const Remedy& behind, const Remedy& ahead) {
    return behind.suspect.is_specific() && !ahead.suspect.is_specific() &&
           standing(behind) == standing(ahead) && !difference(behind.score, ahead.score, noise).helps();
  };
  for (std::size_t next = 1; next < remedies.size(); ++next) {
    for (std::size_t place = next; place > 0 && passes(remedies[place], remedies[place - 1]); --place)
      std::swap(remedies[place], remedies[place - 1]);
  }
}

}  // namespace racksim
