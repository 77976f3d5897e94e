#include "models/serving/routing/router.hpp"

namespace racksim {
namespace {

class RoundRobin final : public Router {
 public:
  std::optional<std::size_t> pick(const FleetView& fleet) override {
    return sent_++ % fleet.outstanding().size();
  }

 private:
  std::size_t sent_ = 0;
};

}  // namespace

RouterKind round_robin_kind() {
  return {{"round_robin", "Each replica in turn."},
          [](RandomStream /*stream*/, const Settings& /*settings*/) -> std::unique_ptr<Router> {
            return std::make_unique<RoundRobin>();
          }};
}

}  // namespace racksim
