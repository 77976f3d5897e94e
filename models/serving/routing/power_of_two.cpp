#include "models/serving/routing/router.hpp"

namespace racksim {
namespace {

class PowerOfTwo final : public Router {
 public:
  explicit PowerOfTwo(RandomStream stream) : stream_{stream} {}

  std::optional<std::size_t> pick(const FleetView& fleet) override {
    const std::span<const std::int32_t> load = fleet.outstanding();
    const std::size_t first = stream_.below(load.size());
    const std::size_t second = (first + 1 + stream_.below(load.size() - 1)) % load.size();
    return load[second] < load[first] ? second : first;
  }

 private:
  RandomStream stream_;
};

}  // namespace

RouterKind power_of_two_kind() {
  return {{"power_of_two", "The less loaded of two different replicas chosen at random."},
          [](RandomStream stream, const Settings& /*settings*/) -> std::unique_ptr<Router> {
            return std::make_unique<PowerOfTwo>(stream);
          },
          /*holds_requests=*/false,
          /*reads_load=*/true};
}

}  // namespace racksim
