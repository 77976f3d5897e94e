// Judges each remedy against the scenario as it stands, and puts the best first.
#pragma once

#include <vector>

#include "sim/study/explain/noise.hpp"
#include "sim/study/explain/suspects.hpp"

namespace racksim::explain {

enum class Effect : std::uint8_t { better, within_noise, none, worse };
inline constexpr std::array<std::string_view, 4> effect_names{"better", "within_noise", "none", "worse"};

struct Difference {
  Effect p99 = Effect::none;
  Effect lost = Effect::none;
  bool large = false;  ///< The p99 differs by 5% or more.

  /// A lower p99 that is bought with requests does not count, and requests won back count whatever the p99.
  [[nodiscard]] bool helps() const {
    return lost == Effect::better || (p99 == Effect::better && lost != Effect::worse);
  }
  [[nodiscard]] bool matters() const { return lost == Effect::better || (helps() && large); }
};

Difference difference(const Score& before, const Score& after, const Noise& noise);

struct Remedy {
  Suspect suspect;
  Score score;
  Difference change;
  bool moves_replicas = false;  ///< It puts existing replicas on other devices.
  bool masked = false;          ///< Harmful on its own, but removing it alone gains little.
  bool inert = false;           ///< It changes nothing, either beside the other suspects or without them.
  bool blamed = false;
  bool cleared = false;  ///< It removes something that was found not to be to blame.

  [[nodiscard]] bool removes_several() const { return suspect.kind == SuspectKind::together; }
  [[nodiscard]] bool is_advisable() const { return change.helps() && !cleared; }
};

/// Sets `blamed` and `cleared`.
void assign_blame(std::vector<Remedy>& remedies, const Score& baseline, const Noise& noise);

void rank_remedies(std::vector<Remedy>& remedies, const Score& baseline, const Noise& noise);

}  // namespace racksim::explain
