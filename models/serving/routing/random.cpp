#include "models/serving/routing/router.hpp"

namespace racksim {
namespace {

class Random final : public Router {
 public:
  explicit Random(RandomStream stream) : stream_{stream} {}

  std::optional<std::size_t> pick(const FleetView& fleet) override {
    return stream_.below(fleet.outstanding().size());
  }

 private:
  RandomStream stream_;
};

}  // namespace

RouterKind random_kind() {
  return {{"random", "Any replica, with equal chances."},
          [](RandomStream stream, const Settings& /*settings*/) -> std::unique_ptr<Router> {
            return std::make_unique<Random>(stream);
          }};
}

}  // namespace racksim
