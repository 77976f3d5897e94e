#include <algorithm>

#include "models/serving/routing/router.hpp"

namespace racksim {
namespace {

class LeastLoaded final : public Router {
 public:
  std::optional<std::size_t> pick(const FleetView& fleet) override {
    const std::span<const std::int32_t> load = fleet.outstanding();
    const std::int32_t least = std::ranges::min(load);
    do {
      turn_ = turn_ + 1 < load.size() ? turn_ + 1 : 0;
    } while (load[turn_] != least);
    return turn_;
  }

 private:
  std::size_t turn_ = SIZE_MAX;
};

}  // namespace

RouterKind least_loaded_kind() {
  return {{"least_loaded", "The replica with the fewest requests, waiting or running; equals take turns."},
          [](RandomStream /*stream*/, const Settings& /*settings*/) -> std::unique_ptr<Router> {
            return std::make_unique<LeastLoaded>();
          },
          /*holds_requests=*/false,
          /*reads_load=*/true};
}

}  // namespace racksim
