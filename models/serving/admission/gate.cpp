#include "models/serving/admission/gate.hpp"

#include <algorithm>
#include <memory>

#include "models/serving/admission/load_history.hpp"
#include "models/serving/admission/request_times.hpp"

namespace racksim {
namespace {

/// One copy of a policy, and the load as it sees it: perhaps late, perhaps only its own workload's.
class Copy {
 public:
  explicit Copy(const AdmissionSpec& spec)
      : policy_{spec.kind->make(spec.settings)},
        history_{spec.signal_delay},
        own_load_{spec.per_workload && spec.kind->tenancy == Tenancy::own_load} {}

  [[nodiscard]] AdmissionPolicy& policy() const { return *policy_; }
  [[nodiscard]] bool counts_own_load() const { return own_load_; }

  QueueView seen(Instant now, const QueueView& queue) { return history_.delayed(now, narrowed(queue)); }
  [[nodiscard]] Instant next_report() const { return history_.next_change(); }
  void record(Instant now, const QueueView& queue) { history_.record(now, narrowed(queue)); }

  void admitted(const RequestView& request) {
    ++in_flight_;
    if (own_load_) waiting_.note(request);
    policy_->on_admitted(request);
  }

  void started(const RequestView& request) {
    waiting_.take(request);
    policy_->on_started(request);
  }

  void left(const RequestView& request, bool completed, const QueueView& queue) {
    --in_flight_;
    if (!completed && request.output_tokens == 0) waiting_.take(request);
    policy_->on_left(request, completed, seen(request.now, queue));
  }

 private:
  [[nodiscard]] QueueView narrowed(QueueView queue) const {
    if (own_load_) {
      queue.waiting = waiting_.size();
      queue.running = in_flight_ - queue.waiting;
    }
    return queue;
  }

  std::unique_ptr<AdmissionPolicy> policy_;
  LoadHistory history_;
  bool own_load_;
  RequestTimes waiting_;
  std::int64_t in_flight_ = 0;
};

}  // namespace

/// A policy of the scenario, with a copy for each workload if it asks for that.
class Gate::Entry {
 public:
  explicit Entry(const AdmissionSpec& spec) : spec_{&spec} { copy(0); }

  [[nodiscard]] const AdmissionSpec& spec() const { return *spec_; }
  [[nodiscard]] bool delayed() const { return spec_->signal_delay > Duration{}; }
  [[nodiscard]] bool watches() const {
    return delayed() || copies_.front()->counts_own_load() || copies_.front()->policy().watches();
  }

  [[nodiscard]] bool covers(const RequestView& request) const {
    return spec_->workloads.empty() ||
           std::ranges::find(spec_->workloads, request.workload) != spec_->workloads.end();
  }
  [[nodiscard]] bool judges(const RequestView& request) const {
    return covers(request) && (request.opens_session || !spec_->judges_sessions);
  }
  /// A bucket that limits sessions is not drained by their later turns.
  [[nodiscard]] bool hears(const RequestView& request) const {
    const Tenancy tenancy = spec_->kind->tenancy;
    return tenancy == Tenancy::whole_scope ||
           (tenancy == Tenancy::own_load ? covers(request) : judges(request));
  }

  Copy& copy(std::uint32_t workload) {
    const std::size_t index = spec_->per_workload ? workload : 0;
    while (copies_.size() <= index) copies_.push_back(std::make_unique<Copy>(*spec_));
    return *copies_[index];
  }

  /// Every workload's requests change the load that a delayed policy will see.
  void record(Instant now, const QueueView& queue) {
    if (!delayed()) return;
    for (const auto& each : copies_) each->record(now, queue);
  }

 private:
  const AdmissionSpec* spec_;
  std::vector<std::unique_ptr<Copy>> copies_;
};

Gate::Gate(const std::vector<AdmissionSpec>& specs, Scope scope) {
  for (const AdmissionSpec& spec : specs) {
    if (spec.scope == scope) entries_.emplace_back(spec);
  }
  empty_ = entries_.empty();
  watches_ = std::ranges::any_of(entries_, &Entry::watches);
}

Gate::Gate(Gate&& other) noexcept = default;
Gate& Gate::operator=(Gate&& other) noexcept = default;
Gate::~Gate() = default;

std::optional<Denial> Gate::denial(const RequestView& request, const QueueView& queue) {
  std::optional<Denial> denial;
  for (Entry& entry : entries_) {
    const AdmissionSpec& spec = entry.spec();
    if (!entry.judges(request) || (denial && !spec.defers)) continue;
    Copy& copy = entry.copy(request.workload);
    QueueView seen = copy.seen(request.now, queue);
    // It does not compete with its own session. A delayed signal must not record that, since others read it.
    if (request.reopens_session && seen.sessions > 0) --seen.sessions;
    if (copy.policy().admit(request, seen) == Verdict::admit) continue;
    if (!spec.defers) return Denial{&spec};
    if (!denial) denial = {&spec, nullptr, std::min(copy.next_report(), copy.policy().ask_again_at(request))};
    if (spec.max_deferred.value_or(INT64_MAX) < denial->policy->max_deferred.value_or(INT64_MAX))
      denial->policy = &spec;
    if (spec.max_wait &&
        (denial->least_patient == nullptr || spec.max_wait < denial->least_patient->max_wait))
      denial->least_patient = &spec;
  }
  return denial;
}

void Gate::note_load(Instant now, const QueueView& queue) {
  for (Entry& entry : entries_) entry.record(now, queue);
}

void Gate::admit(const RequestView& request, const QueueView& queue) {
  QueueView after = queue;
  ++after.waiting;
  after.waiting_tokens += request.input_tokens;
  for (Entry& entry : entries_) {
    if (entry.hears(request)) entry.copy(request.workload).admitted(request);
    entry.record(request.now, after);
  }
}

std::optional<std::string_view> Gate::refusal_at_start(const RequestView& request, const QueueView& queue) {
  for (Entry& entry : entries_) {
    if (!entry.judges(request)) continue;
    Copy& copy = entry.copy(request.workload);
    if (copy.policy().admit_at_start(request, copy.seen(request.now, queue)) == Verdict::reject)
      return entry.spec().name;
  }
  QueueView after = queue;
  after.waiting = std::max<std::int64_t>(0, queue.waiting - 1);
  after.running = queue.in_flight() - after.waiting;
  after.waiting_tokens = std::max<std::int64_t>(0, queue.waiting_tokens - request.input_tokens);
  for (Entry& entry : entries_) {
    if (entry.hears(request)) entry.copy(request.workload).started(request);
    entry.record(request.now, after);
  }
  return std::nullopt;
}

void Gate::on_first_token(const RequestView& request) {
  for (Entry& entry : entries_) {
    if (entry.hears(request)) entry.copy(request.workload).policy().on_first_token(request);
  }
}

void Gate::on_left(const RequestView& request, bool completed, const QueueView& queue) {
  for (Entry& entry : entries_) {
    if (entry.hears(request)) entry.copy(request.workload).left(request, completed, queue);
    entry.record(request.now, queue);
  }
}

}  // namespace racksim
