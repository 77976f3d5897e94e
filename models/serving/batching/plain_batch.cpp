#include <algorithm>
#include <vector>

#include "models/serving/batching/decode_batch.hpp"
#include "models/serving/kv_cache.hpp"

namespace racksim {
namespace {

class PlainBatch final : public DecodeBatch {
 public:
  PlainBatch(std::int64_t block_size, RequestObserver& observer)
      : block_size_{block_size}, observer_{&observer} {}

  [[nodiscard]] std::int64_t size() const override { return std::ssize(members_); }

  [[nodiscard]] std::int64_t context() const override {
    std::int64_t tokens = 0;
    for (const Request* member : members_) tokens += cached_tokens(*member);
    return tokens;
  }

  [[nodiscard]] std::int64_t blocks_for(std::int64_t steps) const override {
    return blocks_after(steps) - blocks_after(0);
  }
  [[nodiscard]] std::int64_t count_blocks() const override { return blocks_after(0); }
  [[nodiscard]] std::int64_t longest_run() const override { return 1; }

  // Prompts finish in the order in which they started, so members stay in order of seniority.
  void join(Request& request) override { members_.push_back(&request); }

  void advance(const Stride& stride, const Causes& felt) override {
    for (Request* member : members_) {
      Sequence& sequence = member->sequence;
      const Duration gap = stride.end - sequence.last_token;
      if (sequence.gaps_counted) observer_->on_gaps(member->ticket.workload, {gap});
      member->longest_gap = std::max(member->longest_gap, gap);
      member->charge(felt);
      sequence.last_token = stride.end;
      ++sequence.generated;
    }
  }

  Request* take_finished() override {
    const auto found = std::ranges::find_if(
        members_, [](const Request* member) { return member->sequence.generated == member->sequence.last; });
    if (found == members_.end()) return nullptr;
    Request* finished = *found;
    members_.erase(found);
    return finished;
  }

  Request& take_youngest() override {
    Request& youngest = *members_.back();
    members_.pop_back();
    return youngest;
  }

 private:
  [[nodiscard]] std::int64_t blocks_after(std::int64_t steps) const {
    std::int64_t blocks = 0;
    for (const Request* member : members_)
      blocks += blocks_holding(cached_tokens(*member) + steps, block_size_);
    return blocks;
  }

  std::int64_t block_size_;
  RequestObserver* observer_;
  std::vector<Request*> members_;
};

}  // namespace

std::unique_ptr<DecodeBatch> make_plain_batch(std::int64_t block_size, RequestObserver& observer) {
  return std::make_unique<PlainBatch>(block_size, observer);
}

}  // namespace racksim
