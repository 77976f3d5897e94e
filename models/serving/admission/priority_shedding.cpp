// A queue limit that shrinks with priority: max_queue * step ^ (the number of higher priorities seen so far).
#include <functional>
#include <set>

#include "models/serving/admission/kinds.hpp"

namespace racksim {
namespace {

class PriorityShedding final : public AdmissionPolicy {
 public:
  explicit PriorityShedding(const Settings& settings)
      : max_queue_{settings.number("max_queue")}, step_{settings.number("step")} {}

  Verdict admit(const RequestView& request, const QueueView& queue) override {
    priorities_.insert(request.priority);
    double limit = max_queue_;
    for (auto higher = priorities_.begin(); *higher > request.priority; ++higher) limit *= step_;
    return admit_if(queue.waiting == 0 || real(queue.waiting) < limit);
  }
  void on_admitted(const RequestView& request) override { priorities_.insert(request.priority); }
  [[nodiscard]] bool watches() const override { return false; }

 private:
  double max_queue_;
  double step_;
  std::set<int, std::greater<>> priorities_;
};

}  // namespace

AdmissionKind priority_shedding_kind() {
  return {.section = {"priority_shedding",
                      "Refuses the workloads of lowest `priority` first as the queue grows.",
                      {key::quantity("max_queue", Dimension::count, one_to(1e12), required,
                                     "The highest priority is refused when this many are waiting."),
                       key::quantity("step", Dimension::share, up_to_one, "50%",
                                     "Each lower priority's limit, as a share of the one above it.")}},
          .make = make_admission<PriorityShedding>};
}

}  // namespace racksim
