// Refuses a request whose first token would come after its deadline:
//   predicted = time to clear those waiting + one gap for those running + time from a start to a first token.
// A gap is the time between first tokens while there was work. Those waiting clear at one a gap or, where
// requests have prompts, at the observed prompt tokens a second. It assumes that the queue is served in
// order.

#include <algorithm>
#include <cmath>

#include "models/serving/admission/kinds.hpp"
#include "models/serving/admission/request_times.hpp"

namespace racksim {
namespace {

class Deadline final : public AdmissionPolicy {
 public:
  explicit Deadline(const Settings& settings)
      : window_s_{settings.number("window")}, margin_{settings.number("margin")} {}

  Verdict admit(const RequestView& request, const QueueView& queue) override {
    // Admitting into an empty queue renews the estimate, so a bad spell cannot shut the door for ever.
    if (queue.waiting == 0 || served_ == 0 || request.deadline == Instant::never()) return Verdict::admit;
    const double gap_s = gaps_s_ / served_;
    const double all_waiting_s =
        tokens_ > 0 ? real(queue.waiting_tokens) * gaps_s_ / tokens_ : real(queue.waiting) * gap_s;
    const double ahead_s = all_waiting_s * (1 - real(queue.overtaken) / real(queue.waiting));
    const double predicted_s = ahead_s + (queue.running > 0 ? gap_s : 0) + services_s_ / served_;
    return admit_if(predicted_s * (1 + margin_) <= (request.deadline - request.now).seconds());
  }

  Verdict admit_at_start(const RequestView& request, const QueueView& queue) override {
    if (request.deadline == Instant::never()) return Verdict::admit;
    // The last in the queue takes nobody's turn, so it may try as long as it has any time left.
    const double needed_s = queue.waiting > 1 && served_ > 0 ? services_s_ / served_ : 0;
    return admit_if(needed_s < (request.deadline - request.now).seconds());
  }

  void on_started(const RequestView& request) override { started_.note(request); }

  void on_first_token(const RequestView& request) override {
    const std::optional<Duration> service = started_.take(request);
    if (!service) return;
    const double kept = std::exp(-(request.now - last_served_).seconds() / window_s_);
    served_ = served_ * kept + 1;
    tokens_ = tokens_ * kept + real(request.input_tokens);
    gaps_s_ = gaps_s_ * kept + (request.now - std::max(last_served_, request.arrival)).seconds();
    services_s_ = services_s_ * kept + service->seconds();
    last_served_ = request.now;
  }

  void on_left(const RequestView& request, bool completed, const QueueView& /*queue*/) override {
    if (!completed && request.output_tokens == 0) started_.take(request);
  }

 private:
  double window_s_;
  double margin_;
  RequestTimes started_;
  Instant last_served_;
  // Sums over first tokens that fade together, so that their ratios outlast a quiet spell.
  double served_ = 0;
  double tokens_ = 0;
  double gaps_s_ = 0;
  double services_s_ = 0;
};

std::optional<Objection> check_deadline(const Settings& /*settings*/, const Coverage& coverage) {
  if (coverage.has_deadline) return std::nullopt;
  return Objection{
      "",
      "no workload that this policy covers has a deadline; give one a ttft or latency 'slo', or a 'timeout'"};
}

}  // namespace

AdmissionKind deadline_kind() {
  return {
      .section =
          {"deadline",
           "Refuses a request whose first token is predicted to miss its TTFT SLO, else its latency SLO, or "
           "its timeout if that is sooner: at arrival, and again as it leaves the queue.",
           {key::quantity("window", Dimension::time, positive, "1 s",
                          "The time over which the service rate is averaged."),
            key::quantity("margin", Dimension::share, {0, true, 100}, "20%",
                          "Added to the prediction at arrival, which is a mean, to cover its spread.")}},
      .make = make_admission<Deadline>,
      .check = check_deadline};
}

}  // namespace racksim
