#include "models/serving/admission/kinds.hpp"

namespace racksim {
namespace {

class QueueLimit final : public AdmissionPolicy {
 public:
  explicit QueueLimit(const Settings& settings) : max_queue_{settings.count("max_queue")} {}

  Verdict admit(const RequestView& /*request*/, const QueueView& queue) override {
    return admit_if(queue.waiting < max_queue_);
  }
  [[nodiscard]] bool watches() const override { return false; }

 private:
  std::int64_t max_queue_;
};

}  // namespace

AdmissionKind queue_limit_kind() {
  return {{"queue_limit",
           "Refuses a request that finds `max_queue` others waiting.",
           {key::quantity("max_queue", Dimension::count, one_to(1e12), required,
                          "Counts requests in the host stage and in the queue, but not those running.")}},
          Scope::replica,
          make_admission<QueueLimit>,
          Tenancy::own_load};
}

}  // namespace racksim
