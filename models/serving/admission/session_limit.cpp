#include "models/serving/admission/kinds.hpp"

namespace racksim {
namespace {

class SessionLimit final : public AdmissionPolicy {
 public:
  explicit SessionLimit(const Settings& settings) : max_sessions_{settings.count("max_sessions")} {}

  Verdict admit(const RequestView& request, const QueueView& queue) override {
    return admit_if(!request.in_conversation || request.reopens_session || queue.sessions < max_sessions_);
  }

  [[nodiscard]] bool watches() const override { return false; }

 private:
  std::int64_t max_sessions_;
};

std::optional<Objection> check_session_limit(const Settings& /*settings*/, const Coverage& coverage) {
  if (!coverage.has_tokens) return Objection{"", "only an LLM has sessions; use concurrency_limit"};
  if (coverage.scope == Scope::replica)
    return Objection{"scope", "a session's turns may go to any replica, so this must be 'deployment'"};
  return std::nullopt;
}

}  // namespace

AdmissionKind session_limit_kind() {
  return {.section = {"session_limit",
                      "Turns away the first turn of a session that finds `max_sessions` others open, and "
                      "never a later turn or a request that is in no session. Deployment scope.",
                      {key::quantity("max_sessions", Dimension::count, one_to(1e12), required,
                                     "Counts the sessions of all workloads, those that pause included.")}},
          .default_scope = Scope::deployment,
          .make = make_admission<SessionLimit>,
          .check = check_session_limit,
          .judges_sessions = true,
          .counts_sessions = true};
}

}  // namespace racksim
