#include "models/serving/admission/kinds.hpp"

namespace racksim {
namespace {

class KvPressure final : public AdmissionPolicy {
 public:
  explicit KvPressure(const Settings& settings) : max_share_{settings.number("max_share")} {}

  Verdict admit(const RequestView& /*request*/, const QueueView& queue) override {
    // With nothing in flight no block would ever be freed.
    return admit_if(queue.kv_share < max_share_ || queue.in_flight() == 0);
  }

 private:
  double max_share_;
};

std::optional<Objection> check_kv_pressure(const Settings& /*settings*/, const Coverage& coverage) {
  if (coverage.has_tokens) return std::nullopt;
  return Objection{"", "kv_pressure needs a KV cache, which only an LLM has; use queue_limit or utilisation"};
}

}  // namespace

AdmissionKind kv_pressure_kind() {
  return {.section = {"kv_pressure",
                      "Refuses requests while `max_share` or more of the KV cache is held.",
                      {key::quantity("max_share", Dimension::share, up_to_one, "90%",
                                     "Leave room for the running requests to grow.")}},
          .make = make_admission<KvPressure>,
          .check = check_kv_pressure};
}

}  // namespace racksim
