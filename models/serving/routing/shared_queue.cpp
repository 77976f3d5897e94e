#include "models/serving/routing/router.hpp"

namespace racksim {
namespace {

class SharedQueue final : public Router {
 public:
  std::optional<std::size_t> pick(const FleetView& fleet) override {
    std::optional<std::size_t> best;
    std::int64_t best_vacancy = 0;
    const std::size_t replicas = fleet.outstanding().size();
    for (std::size_t replica = 0; replica < replicas; ++replica) {
      const std::int64_t vacancy = fleet.vacancy(replica);
      if (vacancy <= best_vacancy) continue;
      best = replica;
      best_vacancy = vacancy;
    }
    return best;
  }
};

}  // namespace

RouterKind shared_queue_kind() {
  return {{"shared_queue",
           "One queue for all the replicas; its head goes to a replica as soon as one could start it."},
          [](RandomStream /*stream*/, const Settings& /*settings*/) -> std::unique_ptr<Router> {
            return std::make_unique<SharedQueue>();
          },
          /*holds_requests=*/true};
}

}  // namespace racksim
