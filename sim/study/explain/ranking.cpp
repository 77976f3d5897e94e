#include "sim/study/explain/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace racksim::explain {
namespace {

constexpr double large_change = 0.05;
/// Further losses up to this share cannot flatter a p99 by much.
constexpr double tolerated_loss = 0.001;
/// Of the gain in log p99 that other accelerators would bring.
constexpr double nearly_all = 0.9;
/// Past this share, the p99 of all requests is a lost one.
constexpr double unbounded_loss = 0.01;

Effect effect_of(double change, double gain, double harm) {
  if (change < -gain) return Effect::better;
  return change > harm ? Effect::worse : Effect::within_noise;
}

int standing(const Remedy& remedy) {
  const Difference& change = remedy.change;
  if (change.helps()) return remedy.cleared ? 1 : 0;
  if (remedy.masked) return 2;
  if (change.p99 == Effect::worse || change.lost == Effect::worse) return 5;
  return change.p99 == Effect::none ? 4 : 3;
}

/// Twice the hardware often beats a repair, but is not needed where the repair is enough.
bool is_sufficient_repair(const Remedy& remedy) {
  const bool repairs = remedy.blamed || remedy.removes_several();
  return repairs && remedy.is_advisable() && remedy.score.slo_met != false && !remedy.score.overloaded;
}

double crippling_loss(const Remedy& remedy, const Score& baseline) {
  const bool moved = remedy.change.lost == Effect::better || remedy.change.lost == Effect::worse;
  const double lost = (moved ? remedy.score : baseline).lost_share();
  return lost > unbounded_loss ? lost : 0;
}

/// Whether the simpler of two neighbours in the order should go first, though the other's p99 is lower.
bool passes(const Remedy& behind, const Remedy& ahead, const Score& baseline, const Noise& noise) {
  if (standing(behind) != standing(ahead)) return false;
  const Difference gap = difference(behind.score, ahead.score, noise);
  if (behind.suspect.is_specific() && !ahead.suspect.is_specific() && !gap.helps()) return true;
  return ahead.suspect.changes_accelerators() && !behind.suspect.changes_accelerators() &&
         behind.change.matters() && gap.lost != Effect::better &&
         behind.score.slo_met == ahead.score.slo_met && behind.score.overloaded == ahead.score.overloaded &&
         baseline.slower_than(behind.score) >= nearly_all * baseline.slower_than(ahead.score);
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

void assign_blame(std::vector<Remedy>& remedies, const Score& baseline, const Noise& noise) {
  for (Remedy& remedy : remedies) {
    if (remedy.suspect.is_specific()) remedy.blamed = remedy.masked || remedy.change.matters();
    if (remedy.suspect.kind == SuspectKind::heat)
      remedy.blamed = remedy.change.matters() && !heat_has_a_cause(remedy, remedies, baseline, noise);
  }
  const bool any_blamed = std::ranges::any_of(
      remedies, [](const Remedy& each) { return each.suspect.is_specific() && each.blamed; });
  const auto together = std::ranges::find_if(remedies, &Remedy::removes_several);
  const bool small_harms_add_up = !any_blamed && together != remedies.end() && together->change.matters();
  bool any_cleared = false;
  for (Remedy& remedy : remedies) {
    if (remedy.suspect.kind == SuspectKind::heat) remedy.cleared = !remedy.change.matters();
    if (!remedy.suspect.is_specific()) continue;
    remedy.cleared = small_harms_add_up ? remedy.inert : !remedy.blamed;
    any_cleared = any_cleared || remedy.cleared;
  }
  if (together != remedies.end()) together->cleared = any_cleared;
}

void rank_remedies(std::vector<Remedy>& remedies, const Score& baseline, const Noise& noise) {
  std::ranges::stable_sort(remedies, {}, [&](const Remedy& remedy) {
    return std::tuple{standing(remedy), crippling_loss(remedy, baseline), !is_sufficient_repair(remedy),
                      remedy.score.p99_s.value_or(HUGE_VAL)};
  });
  for (std::size_t next = 1; next < remedies.size(); ++next) {
    for (std::size_t place = next; place > 0 && passes(remedies[place], remedies[place - 1], baseline, noise);
         --place)
      std::swap(remedies[place], remedies[place - 1]);
  }
}

}  // namespace racksim::explain
