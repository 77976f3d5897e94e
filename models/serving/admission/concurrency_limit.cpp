#include "models/serving/admission/kinds.hpp"

namespace racksim {
namespace {

class ConcurrencyLimit final : public AdmissionPolicy {
 public:
  explicit ConcurrencyLimit(const Settings& settings) : max_in_flight_{settings.count("max_in_flight")} {}

  Verdict admit(const RequestView& /*request*/, const QueueView& queue) override {
    return admit_if(queue.in_flight() < max_in_flight_);
  }
  [[nodiscard]] bool watches() const override { return false; }

 private:
  std::int64_t max_in_flight_;
};

}  // namespace

AdmissionKind concurrency_limit_kind() {
  return {.section = {"concurrency_limit",
                      "Refuses a request that finds `max_in_flight` others waiting or running. Deployment "
                      "scope by default.",
                      {key::quantity("max_in_flight", Dimension::count, one_to(1e12), required,
                                     "Counts requests that are waiting and those that are running.")}},
          .default_scope = Scope::deployment,
          .make = make_admission<ConcurrencyLimit>,
          .tenancy = Tenancy::own_load};
}

}  // namespace racksim
