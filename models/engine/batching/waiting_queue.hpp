// Requests that wait to start, in the deployment's chosen order. Those that were preempted go before all
// others or, where priority preempts, before those of their priority. A new one may first be staged: the
// engine has yet to poll for it, or has planned its next step.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "models/engine/replica_spec.hpp"
#include "models/engine/request.hpp"

namespace racksim {

class WaitingQueue {
 public:
  explicit WaitingQueue(const QueueSpec& spec) : spec_{spec} {}

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Those are not counted in `size`.
  [[nodiscard]] std::size_t staged() const { return staged_.size(); }
  [[nodiscard]] bool has_staged() const { return !staged_.empty(); }
  /// Whether `next` changes only when a request is taken.
  [[nodiscard]] bool is_fifo() const { return spec_.order == QueueOrder::fifo; }

  void add(Request& request) {
    ++size_;
    if (const std::int64_t overtaken = overtaken_by(request); overtaken > 0) {
      fresh_.insert(fresh_.end() - overtaken, &request);
    } else {
      newest_place_ = &fresh_.emplace_back(&request);
    }
  }

  void stage(Request& request) { staged_.push_back(&request); }
  /// The staged requests are seen, and the next `release` adds them.
  void poll() { polled_ = staged_.size(); }
  [[nodiscard]] std::size_t polled() const { return polled_; }
  void release() {
    if (polled_ == 0) return;
    const auto end = staged_.begin() + static_cast<std::ptrdiff_t>(std::exchange(polled_, 0));
    std::for_each(staged_.begin(), end, [this](Request* request) { add(*request); });
    staged_.erase(staged_.begin(), end);
  }

  /// Of the waiting prompts, counted until there are `most`.
  [[nodiscard]] std::int64_t prompt_tokens(std::int64_t most) const {
    std::int64_t tokens = 0;
    for (const auto* requests : {&resumed_, &fresh_}) {
      for (auto request = requests->begin(); request != requests->end() && tokens < most; ++request)
        tokens += (*request)->shape.input_tokens;
    }
    return std::min(tokens, most);
  }

  /// How many would be behind the request if it were added.
  [[nodiscard]] std::int64_t overtaken_by(const Request& request) const {
    if (spec_.order != QueueOrder::priority && spec_.order != QueueOrder::deadline) return 0;
    const auto stays_ahead = [&](const Request* other) {
      return spec_.order == QueueOrder::priority ? other->priority() >= request.priority()
                                                 : other->deadline() <= request.deadline();
    };
    return fresh_.end() - std::ranges::partition_point(fresh_, stays_ahead);
  }

  void resume(Request& request) {
    ++size_;
    if (!spec_.preempts) {
      resumed_.push_front(&request);
      return;
    }
    const auto outranks = [&](const Request* other) { return other->priority() > request.priority(); };
    fresh_.insert(std::ranges::partition_point(fresh_, outranks), &request);
  }

  [[nodiscard]] bool preempts() const { return spec_.preempts; }
  /// Where priority preempts: all of the queue, in order.
  [[nodiscard]] const std::deque<Request*>& by_priority() const { return fresh_; }

  /// The queue must not be empty.
  [[nodiscard]] Request& next(Instant now) const {
    if (!resumed_.empty()) return *resumed_.front();
    const bool newest_first =
        spec_.order == QueueOrder::adaptive_lifo && now - fresh_.front()->arrival > spec_.lifo_after;
    return newest_first ? *fresh_.back() : *fresh_.front();
  }

  /// False if the request was not here.
  bool remove(const Request& request) {
    if (remove_from(resumed_, request) || remove_from(fresh_, request)) {
      --size_;
      return true;
    }
    const auto found = std::ranges::find(staged_, &request);
    if (found == staged_.end()) return false;
    if (std::cmp_less(found - staged_.begin(), polled_)) --polled_;
    staged_.erase(found);
    return true;
  }

  void prefetch(int stage) const {
    if (stage == 0) {
      prefetch_bytes(static_cast<const void*>(staged_.data()));
      prefetch_bytes(static_cast<const void*>(newest_place_));
    } else if (!fresh_.empty() || has_staged()) {
      (fresh_.empty() ? staged_.front() : fresh_.front())->prefetch();
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (Request* request : resumed_) visit(*request);
    for (Request* request : fresh_) visit(*request);
  }

  /// Empties the queue.
  std::deque<Request*> take_all() {
    poll();
    release();
    fresh_.insert(fresh_.begin(), resumed_.begin(), resumed_.end());
    resumed_.clear();
    size_ = 0;
    return std::exchange(fresh_, {});
  }

  /// When the request that has been here longest joined a replica's queue.
  [[nodiscard]] Instant oldest() const {
    return is_fifo() ? fresh_.front()->queued : std::ranges::min(fresh_, {}, &Request::queued)->queued;
  }

 private:
  static bool remove_from(std::deque<Request*>& requests, const Request& request) {
    if (requests.empty()) return false;
    if (requests.front() == &request) {
      requests.pop_front();
      return true;
    }
    const auto found =
        requests.back() == &request ? requests.end() - 1 : std::ranges::find(requests, &request);
    if (found == requests.end()) return false;
    requests.erase(found);
    return true;
  }

  std::size_t size_ = 0;  ///< Kept, since that of a deque is slow to work out.
  std::vector<Request*> staged_;
  std::size_t polled_ = 0;  ///< The first so many of those.
  QueueSpec spec_;
  std::deque<Request*> fresh_;
  std::deque<Request*> resumed_;
  Request* const* newest_place_ = nullptr;  ///< Only a hint of where `fresh_` ends; never read through.
};

}  // namespace racksim
