#include "models/serving/deferred_queue.hpp"

#include <algorithm>
#include <vector>

namespace racksim {
namespace {

/// A request that even an idle deployment will not take is refused after this, so that the run ends.
constexpr double longest_idle_s = 86'400;

std::uint64_t session_of(const Request& request) {
  return session_key(request.ticket.workload, request.shape.place.session);
}

bool is_first_turn(const Request& request) {
  return request.shape.place.in_conversation() && request.shape.place.opens_session();
}

}  // namespace

DeferredQueue::Line& DeferredQueue::line_of(const RoutedRequest& request) {
  const Turn opening = request.transit.reopens_session ? Turn::reopening : Turn::first;
  return lines_[{request.ticket.workload, request.shape.place.opens_session() ? opening : Turn::later}];
}

void DeferredQueue::offer(RoutedRequest& request) {
  const std::optional<Denial> denial = owner_->judge(request);
  const bool overtakes = size_ > 0 && !line_of(request).requests.empty();
  if (!denial && !overtakes) {
    owner_->let_in(request);
    return;
  }
  const AdmissionSpec& policy = denial ? *denial->policy : *line_of(request).policy;
  const auto has_room = [&] {
    std::int64_t kept = 0;
    for (const auto& [key, line] : lines_) kept += line.policy == &policy ? std::ssize(line.requests) : 0;
    return kept < *policy.max_deferred;
  };
  if (!policy.defers || (policy.max_deferred && !has_room())) {
    owner_->refuse(request, policy.name);
    return;
  }
  if (size_++ == 0) busy_at_ = events_->now();
  request.transit.deferred_since = events_->now();
  Line& line = line_of(request);
  line.requests.push_back(&request);
  if (is_first_turn(request)) first_turns_.emplace(session_of(request), &request);
  if (overtakes) return;
  line.policy = &policy;
  review_soon();
}

void DeferredQueue::remove(RoutedRequest& request) {
  std::deque<RoutedRequest*>& requests = line_of(request).requests;
  const auto place = std::ranges::find(requests, &request);
  const bool was_head = place == requests.begin();
  requests.erase(place);
  if (is_first_turn(request)) {
    const auto [first, last] = first_turns_.equal_range(session_of(request));
    first_turns_.erase(std::find_if(first, last, [&](const auto& each) { return each.second == &request; }));
  }
  --size_;
  request.deferred += events_->now() - *std::exchange(request.transit.deferred_since, std::nullopt);
  request.charge(Cause::queue, events_->now());
  if (was_head) review_soon();
}

void DeferredQueue::on_session_opened(const Request& first_turn) {
  const auto [first, last] = first_turns_.equal_range(session_of(first_turn));
  std::vector<RoutedRequest*> tries;
  for (auto each = first; each != last; ++each) tries.push_back(each->second);
  std::ranges::sort(tries, {}, [](const RoutedRequest* each) { return each->ticket.attempt; });
  for (RoutedRequest* each : tries) {
    Line& from = line_of(*each);
    std::erase(from.requests, each);
    each->transit.reopens_session = true;
    Line& to = line_of(*each);
    if (to.requests.empty()) to.policy = from.policy;
    to.requests.push_back(each);
    review_soon();
  }
}

void DeferredQueue::review() {
  if (!owner_->is_idle()) busy_at_ = events_->now();
  // Nothing that happens in here needs a review of its own, since each head is judged after all before it.
  wakes_at_ = Instant{};
  ++reviews_;
  Instant next = Instant::never();
  while (Line* line = first_unstopped_line()) {
    if (const std::optional<Instant> again = review_head(*line)) {
      next = std::min(next, *again);
      line->stopped_in = reviews_;
    }
  }
  wakes_at_ = Instant::never();
  wake_by(next);
}

DeferredQueue::Line* DeferredQueue::first_unstopped_line() {
  const auto rank = [](const Line& line) {
    const RoutedRequest& head = *line.requests.front();
    return std::pair{-head.priority(), head.ticket.id};
  };
  Line* first = nullptr;
  for (auto& [key, line] : lines_) {
    if (line.requests.empty() || line.stopped_in == reviews_) continue;
    if (first == nullptr || rank(line) < rank(*first)) first = &line;
  }
  return first;
}

std::optional<Instant> DeferredQueue::review_head(Line& line) {
  constexpr double least_idle_wait_s = 1;
  RoutedRequest& head = *line.requests.front();
  const Instant now = events_->now();
  const std::optional<Denial> denial = owner_->judge(head);
  if (!denial) {
    remove(head);
    busy_at_ = now;
    owner_->let_in(head);
    return std::nullopt;
  }
  const AdmissionSpec& policy = *denial->policy;
  if (policy.defers) line.policy = &policy;
  const AdmissionSpec* timed = denial->least_patient;
  const Instant expiry = timed != nullptr
                             ? head.transit.deferred_since->after_seconds(timed->max_wait->seconds())
                             : Instant::never();
  const double idle_s = (now - busy_at_).seconds();
  const auto refuse = [&](std::string_view reason) {
    remove(head);
    owner_->refuse(head, reason);
    return std::nullopt;
  };
  if (!policy.defers) return refuse(policy.name);
  if (timed != nullptr && now >= expiry) return refuse(timed->name);
  if (idle_s > longest_idle_s) return refuse(never_admitted);
  const Instant idle_look =
      owner_->is_idle() ? now.after_seconds(std::max(least_idle_wait_s, idle_s)) : Instant::never();
  return std::min({expiry, denial->ask_again_at, idle_look});
}

void DeferredQueue::wake_by(Instant at) {
  if (at >= wakes_at_) return;
  wakes_at_ = at;
  events_->schedule(timer_, at, Phase::completion);
}

}  // namespace racksim
