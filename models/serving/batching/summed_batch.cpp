// Members are touched only when they join and leave. The batch keeps running totals, and a member's share is
// the difference between the totals at those two moments.
#include <algorithm>
#include <functional>
#include <vector>

#include "models/serving/batching/decode_batch.hpp"
#include "models/serving/kv_cache.hpp"

namespace racksim {
namespace {

class SummedBatch final : public DecodeBatch {
 public:
  SummedBatch(std::int64_t block_size, RequestObserver& observer)
      : observer_{&observer}, opening_block_(static_cast<std::size_t>(block_size)) {}

  [[nodiscard]] std::int64_t size() const override { return std::ssize(members_); }
  [[nodiscard]] std::int64_t context() const override { return context_; }

  [[nodiscard]] std::int64_t blocks_for(std::int64_t steps) const override {
    std::int64_t blocks = 0;
    if (steps >= block_size()) {
      blocks = steps / block_size() * size();
      steps %= block_size();
    }
    for (std::size_t position = position_; steps > 0; --steps) {
      blocks += opening_block_[position];
      position = position + 1 == opening_block_.size() ? 0 : position + 1;
    }
    return blocks;
  }

  [[nodiscard]] std::int64_t count_blocks() const override {
    std::int64_t blocks = 0;
    for (const Member& member : members_) {
      const Request& request = *member.request;
      blocks += blocks_holding(cached_tokens(request) + step_ - request.sequence.joined_step, block_size());
    }
    return blocks;
  }

  [[nodiscard]] std::int64_t longest_run() const override { return members_.front().last_step - step_; }

  void join(Request& request) override {
    Sequence& sequence = request.sequence;
    sequence.joined_step = step_;
    request.causes -= felt_;
    tally(request, 1);
    members_.push_back({step_ + sequence.last - sequence.generated, sequence.seniority, &request});
    std::ranges::push_heap(members_, std::greater{});
  }

  void advance(const Stride& stride, const Causes& felt) override {
    if (members_.empty()) return;
    for (std::uint32_t workload = 0; workload < counted_.size(); ++workload) {
      if (counted_[workload] > 0)
        observer_->on_gaps(workload, {stride.first, stride.growth, stride.steps, counted_[workload]});
    }
    step_ += stride.steps;
    position_ = static_cast<std::size_t>(step_ % block_size());
    context_ += size() * stride.steps;
    felt_ += felt;
    step_end_ = stride.end;

    const Duration longest = stride.first + stride.growth * (stride.steps - 1);
    while (!long_gaps_.empty() && long_gaps_.back().length <= longest) long_gaps_.pop_back();
    long_gaps_.push_back({step_, longest});
  }

  Request* take_finished() override {
    if (members_.empty() || members_.front().last_step > step_) return nullptr;
    std::ranges::pop_heap(members_, std::greater{});
    return &take_last();
  }

  Request& take_youngest() override {
    std::swap(*std::ranges::max_element(members_, {}, &Member::seniority), members_.back());
    Request& youngest = take_last();
    std::ranges::make_heap(members_, std::greater{});
    return youngest;
  }

 private:
  struct Member {
    std::int64_t last_step;
    std::int64_t seniority;
    Request* request;

    friend bool operator>(const Member& a, const Member& b) {
      return a.last_step != b.last_step ? a.last_step > b.last_step : a.seniority > b.seniority;
    }
  };

  /// A gap longer than every later one.
  struct LongGap {
    std::int64_t step;
    Duration length;
  };

  [[nodiscard]] std::int64_t block_size() const { return std::ssize(opening_block_); }

  /// Adds an up-to-date request to the sums, or with a `sign` of -1 takes it out.
  void tally(const Request& request, std::int64_t sign) {
    const std::int64_t tokens = cached_tokens(request);
    context_ += sign * tokens;
    const std::int64_t steps_to_full_block = blocks_holding(tokens, block_size()) * block_size() - tokens;
    opening_block_[static_cast<std::size_t>((step_ + steps_to_full_block) % block_size())] += sign;
    if (!request.sequence.gaps_counted) return;
    if (request.ticket.workload >= counted_.size()) counted_.resize(request.ticket.workload + 1);
    counted_[request.ticket.workload] += sign;
  }

  Request& take_last() {
    Request& request = *members_.back().request;
    members_.pop_back();
    Sequence& sequence = request.sequence;
    request.causes += felt_;
    if (step_ > sequence.joined_step) {
      sequence.generated += step_ - sequence.joined_step;
      sequence.last_token = request.accounted = step_end_;
      const auto since_joining =
          std::ranges::upper_bound(long_gaps_, sequence.joined_step, {}, &LongGap::step);
      request.longest_gap = std::max(request.longest_gap, since_joining->length);
    }
    tally(request, -1);
    return request;
  }

  RequestObserver* observer_;
  std::vector<Member> members_;  ///< A heap: the first to finish is at the front.
  std::int64_t step_ = 0;
  std::size_t position_ = 0;  ///< `step_` modulo the block size.
  std::int64_t context_ = 0;
  Causes felt_;
  Instant step_end_;
  std::vector<std::int64_t>
      opening_block_;                  ///< Members that need a new block, by step modulo the block size.
  std::vector<std::int64_t> counted_;  ///< Members whose gaps count, by workload.
  std::vector<LongGap> long_gaps_;
};

}  // namespace

std::unique_ptr<DecodeBatch> make_summed_batch(std::int64_t block_size, RequestObserver& observer) {
  return std::make_unique<SummedBatch>(block_size, observer);
}

}  // namespace racksim
