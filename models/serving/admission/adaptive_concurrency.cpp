// A concurrency limit steered by the time from arrival to first token.
//   aimd:     limit * backoff after a slow request, else limit + 1 / limit (+ 1 until the first slow one).
//   gradient: each round, a fifth of the way to limit * clamp(acceptable / mean time, 1/2, 1) + sqrt(limit).
// Neither raises a limit of which less than half is in use, since nothing shows that it would be safe.

#include <algorithm>
#include <cmath>

#include "models/serving/admission/kinds.hpp"
#include "models/serving/admission/request_times.hpp"

namespace racksim {
namespace {

class AdaptiveLimit : public AdmissionPolicy {
 public:
  explicit AdaptiveLimit(const Settings& settings)
      : least_{settings.number("min_limit")},
        most_{settings.number("max_limit")},
        limit_{settings.has("initial_limit") ? settings.number("initial_limit")
                                             : std::clamp(20.0, least_, most_)} {}

  Verdict admit(const RequestView& /*request*/, const QueueView& queue) final {
    in_flight_ = real(queue.in_flight());
    return admit_if(in_flight_ + 1 <= limit_);
  }

 protected:
  [[nodiscard]] double limit() const { return limit_; }
  void steer(double wanted) {
    if (wanted < limit_ || 2 * (in_flight_ + 1) >= limit_) limit_ = std::clamp(wanted, least_, most_);
  }

 private:
  double least_;
  double most_;
  double limit_;
  double in_flight_ = 0;  ///< As the last arrival found it.
};

double age_s(const RequestView& request) { return (request.now - request.arrival).seconds(); }

class Aimd final : public AdaptiveLimit {
 public:
  explicit Aimd(const Settings& settings)
      : AdaptiveLimit{settings}, backoff_{settings.has("backoff") ? settings.number("backoff") : 0.9} {
    if (settings.has("target")) target_s_ = settings.number("target");
  }

  void on_first_token(const RequestView& request) override {
    if (slow(request)) {
      back_off(request);
    } else {
      steer(limit() + (backed_off_at_ ? 1 / limit() : 1));
    }
  }
  void on_left(const RequestView& request, bool completed, const QueueView& /*queue*/) override {
    if (!completed && request.output_tokens == 0 && slow(request)) back_off(request);
  }

 private:
  [[nodiscard]] bool slow(const RequestView& request) const {
    // A timeout fires at the deadline itself.
    return target_s_ ? age_s(request) > *target_s_ : request.now >= request.deadline;
  }
  void back_off(const RequestView& request) {
    // A request admitted under an earlier limit says nothing about this one.
    if (backed_off_at_ && request.arrival < *backed_off_at_) return;
    backed_off_at_ = request.now;
    steer(limit() * backoff_);
  }

  double backoff_;
  std::optional<double> target_s_;
  std::optional<Instant> backed_off_at_;
};

class Gradient final : public AdaptiveLimit {
 public:
  explicit Gradient(const Settings& settings)
      : AdaptiveLimit{settings}, tolerance_{settings.has("tolerance") ? settings.number("tolerance") : 2} {
    if (settings.has("target")) target_s_ = settings.number("target");
  }

  void on_started(const RequestView& request) override { started_.note(request); }
  void on_first_token(const RequestView& request) override {
    const std::optional<Duration> service = started_.take(request);
    if (service) sample(age_s(request), target_s_.value_or(tolerance_ * service->seconds()));
  }
  void on_left(const RequestView& request, bool completed, const QueueView& /*queue*/) override {
    if (completed || request.output_tokens > 0) return;
    started_.take(request);
    // If every request timed out there would be no first tokens, and the limit would never fall.
    if (request.now >= request.deadline) sample(age_s(request), 0);
  }

 private:
  static constexpr double least_round = 10;
  static constexpr double smoothing = 0.2;

  void sample(double taken_s, double acceptable_s) {
    taken_s_ += taken_s;
    acceptable_s_ += acceptable_s;
    if (++samples_ < std::max(limit(), least_round)) return;
    const double gradient = taken_s_ > acceptable_s_ ? std::max(0.5, acceptable_s_ / taken_s_) : 1;
    steer(std::lerp(limit(), limit() * gradient + std::sqrt(limit()), smoothing));
    samples_ = acceptable_s_ = taken_s_ = 0;
  }

  double tolerance_;
  std::optional<double> target_s_;
  RequestTimes started_;
  double samples_ = 0;
  double acceptable_s_ = 0;
  double taken_s_ = 0;
};

std::unique_ptr<AdmissionPolicy> make_adaptive_concurrency(const Settings& settings) {
  return settings.word("algorithm") == "aimd" ? make_admission<Aimd>(settings)
                                              : make_admission<Gradient>(settings);
}

std::optional<Objection> check_adaptive_concurrency(const Settings& settings, const Coverage& coverage) {
  const bool aimd = settings.word("algorithm") == "aimd";
  const Bounds limits{settings.number("min_limit"), true, settings.number("max_limit")};
  if (limits.least > limits.most) return Objection{"min_limit", "must be at most 'max_limit'"};
  if (settings.has("initial_limit") && !limits.hold(settings.number("initial_limit")))
    return Objection{"initial_limit", "must be between 'min_limit' and 'max_limit'"};
  if (!aimd && settings.has("backoff"))
    return Objection{"backoff", "has an effect only with 'algorithm: aimd'"};
  if (settings.has("tolerance") && (aimd || settings.has("target")))
    return Objection{"tolerance", "has an effect only with 'algorithm: gradient' and no 'target'"};
  if (aimd && !settings.has("target") && !coverage.has_deadline)
    return Objection{"", "aimd needs a 'target', or a workload with a ttft or latency 'slo' or a 'timeout'"};
  return std::nullopt;
}

}  // namespace

AdmissionKind adaptive_concurrency_kind() {
  return {
      .section =
          {"adaptive_concurrency",
           "A concurrency limit that falls when first tokens are slow and rises when they are not. "
           "Deployment scope by default.",
           {key::choice("algorithm", {"gradient", "aimd"}, "gradient",
                        "`gradient` steers by the mean time to first token, `aimd` by each slow request."),
            key::quantity("target", Dimension::time, positive, no_default,
                          "The acceptable time to first token. Without it `gradient` uses `tolerance`, and "
                          "`aimd` each request's deadline."),
            key::quantity("tolerance", Dimension::number, one_to(1e6), no_default,
                          "For `gradient`: the acceptable time as a multiple of the time without queueing; 2 "
                          "by default."),
            key::quantity(
                "backoff", Dimension::share, {0, false, 0.99}, no_default,
                "For `aimd`: the share of the limit that is kept after a slow request; 90% by default."),
            key::quantity("initial_limit", Dimension::count, one_to(1e12), no_default,
                          "The limit at the start; by default 20, or the nearest allowed."),
            key::quantity("min_limit", Dimension::count, one_to(1e12), "1",
                          "The limit never falls below this."),
            key::quantity("max_limit", Dimension::count, one_to(1e12), "1000000",
                          "The limit never rises above this.")}},
      .default_scope = Scope::deployment,
      .make = make_adaptive_concurrency,
      .tenancy = Tenancy::own_load,
      .check = check_adaptive_concurrency};
}

}  // namespace racksim
