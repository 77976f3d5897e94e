// The contract of an admission policy. A policy sees what a real one could: never a request's true output
// length, and never the future.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/parameter.hpp"
#include "sim/core/time.hpp"

namespace racksim {

enum class Verdict : std::uint8_t { admit, reject };

constexpr Verdict admit_if(bool condition) { return condition ? Verdict::admit : Verdict::reject; }

struct RequestView {
  Instant now;
  std::uint32_t workload = 0;
  std::int64_t input_tokens = 0;  ///< 0 for a plain server.
  int priority = 0;
  double weight = 1;
  Instant arrival;                      ///< Of this attempt, or when it was let in if it was deferred.
  Instant deadline = Instant::never();  ///< From the TTFT SLO, else the latency SLO, else the timeout.
  std::int64_t output_tokens = 0;       ///< 0 until it leaves; then what was generated.
  std::uint32_t id = 0;                 ///< No other request in flight has it.
  std::int32_t turn = 0;
  bool opens_session = true;  ///< So does a request that is in no conversation.
  bool in_conversation = false;
  Duration deferred;             ///< So far.
  bool reopens_session = false;  ///< It is another try of a first turn that was let in.
};

/// The load within a policy's scope.
struct QueueView {
  std::int64_t waiting = 0;  ///< Admitted but not running, those in the host stage included.
  std::int64_t running = 0;
  std::int64_t waiting_tokens = 0;  ///< Prompt tokens of the waiting requests.
  double kv_share = 0;              ///< The mean share of KV blocks held.
  double busy_s = 0;                ///< Time spent in steps since the start, summed over the replicas.
  std::int64_t replicas = 1;        ///< In service.
  std::int64_t overtaken =
      0;  ///< At arrival: the waiting requests that the queue's order puts behind this one.
  std::int64_t sessions = 0;  ///< That the gateway has let in and that have not ended; 0 at a replica.

  [[nodiscard]] std::int64_t in_flight() const { return waiting + running; }
};

class AdmissionPolicy {
 public:
  virtual ~AdmissionPolicy() = default;

  /// At arrival. A later policy may still refuse the request, so spend nothing before `on_admitted`.
  virtual Verdict admit(const RequestView& request, const QueueView& queue) = 0;
  /// For a request that it has just turned away: when time alone may change its mind, if it can.
  [[nodiscard]] virtual Instant ask_again_at(const RequestView& /*request*/) const {
    return Instant::never();
  }
  /// As it is about to leave the queue and run; `queue` still counts it as waiting.
  virtual Verdict admit_at_start(const RequestView& /*request*/, const QueueView& /*queue*/) {
    return Verdict::admit;
  }

  virtual void on_admitted(const RequestView& /*request*/) {}
  virtual void on_started(const RequestView& /*request*/) {}
  virtual void on_first_token(const RequestView& /*request*/) {}
  /// Once for each `on_admitted`, however the request ends; `queue` no longer counts it.
  virtual void on_left(const RequestView& /*request*/, bool /*completed*/, const QueueView& /*queue*/) {}

  /// False if `admit` and `on_admitted` are all it needs, and of the queue only `waiting` and `running`.
  [[nodiscard]] virtual bool watches() const { return true; }
};

enum class Scope : std::uint8_t { deployment, replica };

/// What a policy learns from, and so what `per_workload` means for it.
enum class Tenancy : std::uint8_t {
  whole_scope,  ///< Hears of every workload, even those it does not judge, and takes no `per_workload`.
  own_state,    ///< Hears of the workloads that it judges; `per_workload` makes a copy for each.
  own_load,     ///< As `own_state`, and each copy's `waiting` and `running` count its workload alone.
};

/// What is known, when a scenario is read, of the requests that a policy will judge.
struct Coverage {
  bool has_tokens = true;
  bool has_deadline = true;
  bool has_pools = true;
  bool sees_decoding = true;  ///< False at a replica of a prefill pool.
  Scope scope = Scope::deployment;
};

/// The mean load on one copy of a policy; infinite if it is not known.
struct OfferedLoad {
  double requests_per_s = 0;
  double tokens_per_s = 0;  ///< Of prompts and answers.
};

/// Why settings that are each in range cannot work.
struct Objection {
  std::string_view key;  ///< Empty to blame the whole policy.
  std::string problem;
};

struct AdmissionKind {
  Section section;
  Scope default_scope = Scope::replica;
  std::unique_ptr<AdmissionPolicy> (*make)(const Settings&) = nullptr;
  Tenancy tenancy = Tenancy::whole_scope;
  bool reads_load = true;  ///< Whether `signal_delay` has anything to delay.
  std::optional<Objection> (*check)(const Settings&, const Coverage&) = nullptr;
  /// For a policy that starts with credit: how long that hides its limit from such a load.
  double (*credit_lasts_s)(const Settings&, const OfferedLoad&) = nullptr;
  bool judges_arrivals = true;   ///< False if it acts only as requests start, and so cannot defer.
  bool judges_sessions = false;  ///< True if it never stops a session that it has let in.
  bool counts_sessions = false;  ///< Whether it may read `QueueView::sessions`.
};

template <class Policy>
std::unique_ptr<AdmissionPolicy> make_admission(const Settings& settings) {
  return std::make_unique<Policy>(settings);
}

struct AdmissionSpec {
  std::string name;  ///< The reason given to the requests that it refuses.
  const AdmissionKind* kind = nullptr;
  Settings settings;
  Scope scope = Scope::replica;
  std::vector<std::uint32_t> workloads;  ///< Those that it judges; empty for all.
  bool per_workload = false;
  Duration signal_delay;
  bool judges_sessions = false;  ///< It lets the later turns of a session pass.
  bool defers = false;
  std::optional<Duration> max_wait;  ///< These two are for one that defers.
  std::optional<std::int64_t> max_deferred;

  /// Whether it bounds a backlog, by refusing what would add to it.
  [[nodiscard]] bool sheds() const { return !defers || max_wait || max_deferred; }
};

const std::vector<AdmissionKind>& admission_kinds();

}  // namespace racksim
