#include "sim/study/explain/waits.hpp"

#include <algorithm>
#include <span>

#include "sim/study/explain/step_meter.hpp"

namespace racksim::explain {
namespace {

/// Times are rebuilt from rounded seconds, so less than this is no time.
constexpr double rounding_s = 1e-9;

/// A request's time at a replica, either until its first token or after it: first it waits, then it runs.
struct Stay {
  std::span<const std::vector<NodeId>> replicas;  ///< Those that it may have been at.
  double from_s = 0;
  double to_s = 0;
  CauseSeconds own{};
  double weight = 0;  ///< In the tail's mean.

  [[nodiscard]] double started_s() const {
    return std::min(to_s, from_s + part(own, Cause::queue) + part(own, Cause::kv_cache));
  }
};

Stay until_first_token(const RequestNote& note, const CauseSeconds& causes, bool pooled) {
  const double sent_s = note.arrival_s + part(causes, Cause::retry);
  Stay stay{.from_s = sent_s, .to_s = note.arrival_s + total(causes), .own = causes};
  // A hand-off or a migration joins a later queue, and leaves no record of the first.
  if (!pooled && note.queued_s < stay.to_s) stay.from_s = std::max(sent_s, note.queued_s);
  double& host = part(stay.own, Cause::host);
  host = std::max(0.0, host - (stay.from_s - sent_s));
  return stay;
}

std::vector<Stay> stays_of(const Scenario& scenario, const Table& requests, const Question& question,
                           const std::vector<std::size_t>& rows, const std::vector<RequestNote>& notes) {
  const std::span<const DeploymentSpec> fleets = fleets_of(scenario, question);
  const bool pooled = fleets.size() > 1;
  const bool from_arrival = question.metric == Metric::latency || question.metric == Metric::ttft;
  const auto& replicas = column_named<std::vector<std::int64_t>>(requests, "replica");
  const auto& outputs = column_named<std::vector<std::int64_t>>(requests, "output_tokens");
  std::vector<Stay> stays;
  const auto add = [&](Stay stay, std::span<const std::vector<NodeId>> places, double weight) {
    stay.replicas = places;
    stay.weight = weight / real(rows.size());
    if (part(stay.own, Cause::queue) + part(stay.own, Cause::interference) > 0) stays.push_back(stay);
  };
  for (const std::size_t row : rows) {
    const RequestNote& note = notes.at(row);
    const auto last_replica = [&] {
      ensure(replicas[row] >= 0 && replicas[row] < std::ssize(fleets.back().replicas),
             "a completed request has a replica");
      return std::span{fleets.back().replicas}.subspan(static_cast<std::size_t>(replicas[row]), 1);
    };
    CauseSeconds whole{};
    for (std::size_t cause = 0; cause < cause_count; ++cause)
      whole.at(cause) = column_named(requests, std::string{cause_names.at(cause)} + "_s")[row];
    const bool decodes = fleets.front().llm() != nullptr && outputs[row] > 1;
    const Stay prefill = until_first_token(note, decodes ? note.prefill : whole, pooled);
    if (from_arrival) add(prefill, pooled ? std::span{fleets.front().replicas} : last_replica(), 1);
    if (!decodes) continue;
    // The wait for a decode pool is before the first token, so TPOT alone leaves it out.
    const CauseSeconds& from = from_arrival ? note.prefill : note.first_token;
    const CauseSeconds& to = question.metric == Metric::ttft ? note.first_token : whole;
    Stay decode{.from_s = note.arrival_s + total(from), .to_s = note.arrival_s + total(to)};
    for (std::size_t cause = 0; cause < cause_count; ++cause)
      decode.own.at(cause) = after_first_token(to.at(cause), from.at(cause));
    add(decode, last_replica(), from_arrival ? 1 : 1 / real(outputs[row] - 1));
  }
  return stays;
}

/// A row does not name the replica of a prefill pool. It is the one whose step ended as it left.
NodeId replica_of(const Stay& stay, const StepMeter& meter) {
  const auto last_step = [&](const std::vector<NodeId>& devices) {
    return meter.last_step_end_s(devices.front(), stay.to_s + rounding_s);
  };
  return std::ranges::max_element(stay.replicas, {}, last_step)->front();
}

/// Divides `seconds` as `shares` are; if they are all zero, it stays with its own cause.
void spread(double seconds, const CauseSeconds& shares, Cause own, CauseSeconds& into) {
  const double sum = total(shares);
  if (sum <= 0) {
    part(into, own) += seconds;
    return;
  }
  for (std::size_t cause = 0; cause < cause_count; ++cause)
    into.at(cause) += seconds * shares.at(cause) / sum;
}

void trace(const Stay& stay, const StepMeter& meter, TracedWaits& waits) {
  const NodeId replica = replica_of(stay, meter);
  CauseSeconds ahead = meter.between(replica, stay.from_s, stay.started_s());
  if (const double idle_s = stay.started_s() - stay.from_s - total(ahead); idle_s > rounding_s)
    part(ahead, Cause::queue) = idle_s;
  spread(stay.weight * part(stay.own, Cause::queue), ahead, Cause::queue, waits.queue);

  const CauseSeconds steps = meter.between(replica, stay.started_s(), stay.to_s);
  CauseSeconds added{};
  for (std::size_t cause = 0; cause < cause_count; ++cause) {
    if (const double excess = steps.at(cause) - stay.own.at(cause); excess > rounding_s)
      added.at(cause) = excess;
  }
  spread(stay.weight * part(stay.own, Cause::interference), total(added) > 0 ? added : steps,
         Cause::interference, waits.interference);
}

}  // namespace

CauseSeconds TracedWaits::applied_to(CauseSeconds causes) const {
  part(causes, Cause::queue) = part(causes, Cause::interference) = 0;
  for (std::size_t cause = 0; cause < cause_count; ++cause)
    causes.at(cause) += queue.at(cause) + interference.at(cause);
  return causes;
}

CauseSeconds TracedWaits::in_steps() const {
  CauseSeconds causes = applied_to({});
  part(causes, Cause::queue) = part(causes, Cause::interference) = 0;
  return causes;
}

TracedWaits trace_waits(const Scenario& scenario, const RunResult& result, const Question& question,
                        const std::vector<std::size_t>& tail_rows, const std::vector<RequestNote>& notes,
                        Experiment experiment) {
  const std::vector<Stay> stays =
      stays_of(scenario, by_name(result.tables, "requests"), question, tail_rows, notes);
  if (stays.empty()) return {};
  StepMeter meter;
  for (const Stay& stay : stays) {
    for (const std::vector<NodeId>& devices : stay.replicas) {
      for (const double at_s : {stay.from_s, stay.started_s(), stay.to_s, stay.to_s + rounding_s})
        meter.shape(devices.front(), at_s);
    }
  }
  experiment.options = {.step_log = &meter};
  experiment.run_as_given(scenario);
  TracedWaits waits;
  for (const Stay& stay : stays) trace(stay, meter, waits);
  return waits;
}

}  // namespace racksim::explain
