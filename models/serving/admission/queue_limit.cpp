#include "models/serving/admission/policy.hpp"

namespace racksim {
namespace {

class QueueLimit final : public AdmissionPolicy {
 public:
  explicit QueueLimit(const Settings& settings) : max_queue_{settings.count("max_queue")} {}

  Verdict admit(const RequestView& /*request*/, const QueueView& queue) override {
    return queue.waiting < max_queue_ ? Verdict::admit : Verdict::reject;
  }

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
          [](const Settings& settings) -> std::unique_ptr<AdmissionPolicy> {
            return std::make_unique<QueueLimit>(settings);
          }};
}

}  // namespace racksim
