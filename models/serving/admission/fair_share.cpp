// Shares `max_in_flight` places by weight among the workloads that have requests in flight. Any workload may
// take a free place. One below its share is admitted even when borrowers hold them all, since a place cannot
// be taken back; the total then exceeds the limit until the borrowers' requests leave.

#include <vector>

#include "models/serving/admission/kinds.hpp"

namespace racksim {
namespace {

class FairShare final : public AdmissionPolicy {
 public:
  explicit FairShare(const Settings& settings) : places_{settings.count("max_in_flight")} {}

  Verdict admit(const RequestView& request, const QueueView& queue) override {
    if (queue.in_flight() < places_) return Verdict::admit;
    const Tenant& own = tenant(request);
    double weights = request.weight;
    for (const Tenant& other : tenants_) {
      if (&other != &own && other.in_flight > 0) weights += other.weight;
    }
    return admit_if(real(own.in_flight) * weights < real(places_) * request.weight);
  }
  void on_admitted(const RequestView& request) override { ++tenant(request).in_flight; }
  void on_left(const RequestView& request, bool /*completed*/, const QueueView& /*queue*/) override {
    --tenant(request).in_flight;
  }

 private:
  struct Tenant {
    double weight = 1;
    std::int64_t in_flight = 0;
  };

  Tenant& tenant(const RequestView& request) {
    if (tenants_.size() <= request.workload) tenants_.resize(request.workload + 1);
    tenants_[request.workload].weight = request.weight;
    return tenants_[request.workload];
  }

  std::int64_t places_;
  std::vector<Tenant> tenants_;
};

}  // namespace

AdmissionKind fair_share_kind() {
  return {.section =
              {"fair_share",
               "Shares `max_in_flight` places among the workloads by `weight`, and lends those that are "
               "free. Deployment scope by default.",
               {key::quantity(
                   "max_in_flight", Dimension::count, one_to(1e12), required,
                   "Once this many are waiting or running, only a workload below its share is admitted.")}},
          .default_scope = Scope::deployment,
          .make = make_admission<FairShare>};
}

}  // namespace racksim
