// Members are touched only when they join and leave. Each gains one token a step, so sums stand for them all.
#include <algorithm>
#include <vector>

#include "models/engine/batching/bounded_context.hpp"
#include "models/engine/batching/decode_batch.hpp"
#include "models/engine/batching/decode_ledger.hpp"
#include "sim/core/heap.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {
namespace {

class SummedBatch final : public DecodeBatch {
 public:
  SummedBatch(const LlmSpec& spec, RequestObserver& observer)
      : layout_{&spec.layout},
        ledger_{observer, spec.engine.front_end.stream_interval},
        opening_blocks_(static_cast<std::size_t>(layout_->block_size)) {
    const LlmShape& shape = spec.shard.shape;
    if (shape.window + shape.sparse_tokens == 0) return;
    bounded_ = std::make_unique<Bounded>(Bounded{BoundedContext{{layout_->window, layout_->chunked}},
                                                 BoundedContext{{shape.window, shape.chunked}},
                                                 BoundedContext{{shape.sparse_tokens}}});
  }

  [[nodiscard]] ContextSize growth() const override {
    if (!bounded_) return {size()};
    return {size(), bounded_->windowed.growth(), bounded_->selected.growth()};
  }

  [[nodiscard]] std::int64_t blocks_for(std::int64_t steps) const override {
    std::int64_t blocks = 0;
    if (steps >= layout_->block_size) {
      blocks =
          whole_blocks(steps, layout_->block_size) *
          (size() * layout_->full_blocks + (bounded_ ? bounded_->held.growth() * layout_->window_blocks : 0));
      steps = past_whole_blocks(steps, layout_->block_size);
    }
    for (std::size_t position = position_; steps > 0; --steps) {
      blocks += opening_blocks_[position];
      position = position + 1 == opening_blocks_.size() ? 0 : position + 1;
    }
    return blocks;
  }

  void visit(const std::function<void(Request&, std::int64_t)>& visitor) const override {
    for (const Member& member : members_.entries())
      visitor(*member.request, member.request->sequence.last - (member.last_step - step_));
  }

  [[nodiscard]] std::int64_t longest_run() const override {
    if (ledger_.stalled()) return 1;
    const std::int64_t first_end = members_.lowest().last_step;
    if (!bounded_) return first_end - step_;
    const auto& [held, windowed, selected] = *bounded_;
    return std::min({first_end, held.next_change(), windowed.next_change(), selected.next_change()}) - step_;
  }

  void prefetch(std::int64_t steps) const override {
    if (members_.empty()) return;
    prefetch_bytes(members_.entries().data(), std::min<std::size_t>(members_.entries().size_bytes(), 512));
    ledger_.prefetch();
    prefetch_bytes(&opening_blocks_[position_], 65);
    if (members_.lowest().last_step <= step_ + steps)
      prefetch_bytes(members_.lowest().request, sizeof(Request));
  }

  void join(Request& request, Instant now) override {
    Sequence& sequence = request.sequence;
    sequence.joined_step = step_;
    ledger_.join(request, now, members_.empty());
    tally(request, 1);
    members_.push({step_ + sequence.last - sequence.generated, sequence.seniority, &request});
    sum_up();
  }

  void stall_until(Instant now, Cause cause) override {
    if (!members_.empty()) ledger_.stall_until(now, cause);
  }

  BlockChange advance(const StepRun& step_run, const Causes& causes) override {
    if (members_.empty()) return {};
    ledger_.advance(step_run, causes);
    BlockChange change{blocks_for(step_run.steps)};
    step_ += step_run.steps;
    position_ = static_cast<std::size_t>(past_whole_blocks(step_, layout_->block_size));
    totals().context.full += size() * step_run.steps;
    if (bounded_) {
      const std::int64_t full_windows = bounded_->held.advance(step_run.steps, step_);
      if (layout_->chunked) {
        change.freed = full_windows * layout_->full_window_blocks();
      } else {
        opening_blocks_[position_] -= full_windows * layout_->window_blocks;
      }
      bounded_->windowed.advance(step_run.steps, step_);
      bounded_->selected.advance(step_run.steps, step_);
    }
    sum_up();
    return change;
  }

  Request& take_finished() override {
    Request& request = *members_.lowest().request;
    members_.pop();
    return leave(request);
  }

  void take(Request& member) override {
    const auto entries = members_.entries();
    members_.erase(
        static_cast<std::size_t>(std::ranges::find(entries, &member, &Member::request) - entries.begin()));
    leave(member);
  }

 private:
  struct Member {
    std::int64_t last_step;
    std::int64_t seniority;
    Request* request;

    [[nodiscard]] bool before(const Member& other) const {
      return pair_before(last_step, seniority, other.last_step, other.seniority);
    }
  };

  struct Bounded {
    BoundedContext held;  ///< The window's blocks.
    BoundedContext windowed;
    BoundedContext selected;
  };

  /// Adds an up-to-date request to the sums, or with a `sign` of -1 takes it out.
  void tally(const Request& request, std::int64_t sign) {
    const std::int64_t tokens = cached_tokens(request);
    totals().context.full += sign * tokens;
    if (bounded_) {
      for (BoundedContext* each : {&bounded_->held, &bounded_->windowed, &bounded_->selected})
        each->tally(tokens, step_, sign);
    }
    const std::int64_t steps_to_full_block =
        blocks_holding(tokens, layout_->block_size) * layout_->block_size - tokens;
    opening_blocks_[static_cast<std::size_t>(
        past_whole_blocks(step_ + steps_to_full_block, layout_->block_size))] +=
        sign * (layout_->chunked || tokens < layout_->window ? layout_->growth() : layout_->full_blocks);
    totals().size += sign;
  }

  void sum_up() {
    totals().next_blocks = blocks_for(1);
    totals().has_finished = !members_.empty() && members_.lowest().last_step <= step_;
    if (!bounded_) return;
    totals().context.windowed = bounded_->windowed.sum();
    totals().context.selected = bounded_->selected.sum();
  }

  Request& leave(Request& request) {
    request.sequence.generated += step_ - request.sequence.joined_step;
    ledger_.leave(request);
    tally(request, -1);
    sum_up();
    return request;
  }

  const KvLayout* layout_;
  DecodeLedger ledger_;
  Heap<Member> members_;  ///< The first to finish is the lowest.
  std::int64_t step_ = 0;
  std::size_t position_ = 0;                  ///< `step_` modulo the block size.
  std::unique_ptr<Bounded> bounded_;          ///< Null if every layer reads the whole context.
  std::vector<std::int64_t> opening_blocks_;  ///< New blocks, by step modulo the block size.
};

}  // namespace

std::unique_ptr<DecodeBatch> make_summed_batch(const LlmSpec& spec, RequestObserver& observer) {
  return std::make_unique<SummedBatch>(spec, observer);
}

}  // namespace racksim
