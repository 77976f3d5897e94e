#include "models/traffic/background_load.hpp"

#include "models/traffic/traffic.hpp"
#include "models/traffic/training_job.hpp"

namespace racksim {

std::unique_ptr<BackgroundLoad> make_background_load(const TrafficSpec& spec, const LoadSetting& setting) {
  for (const auto& [from, to] : spec.pairs) {
    if (setting.fabric->connected(from, to)) continue;
    throw LayoutError{spec.origin,
                      "no path leads from {} to {}; add links, or let a node between them forward",
                      setting.topology->nodes[from].name, setting.topology->nodes[to].name};
  }
  if (std::holds_alternative<Training>(spec.pattern)) return std::make_unique<TrainingJob>(spec, setting);
  return std::make_unique<TrafficSource>(spec, setting);
}

}  // namespace racksim
