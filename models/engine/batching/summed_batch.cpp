// Members are touched only when they join and leave. Each gains one token a step, so sums stand for them all.
#include <algorithm>
#include <vector>

#include "models/engine/batching/bounded_context.hpp"
#include "models/engine/batching/decode_batch.hpp"
#include "models/engine/batching/decode_ledger.hpp"
#include "models/engine/batching/finish_order.hpp"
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
    if (steps == 1) return next_blocks();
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
    members_.visit([&](Request& member, std::int64_t last_step) {
      visitor(member, member.sequence.last - (last_step - step_));
    });
  }

  [[nodiscard]] std::int64_t longest_run() const override {
    if (ledger_.stalled()) return 1;
    const std::int64_t first_end = members_.first_step();
    if (!bounded_) return first_end - step_;
    const auto& [held, windowed, selected] = *bounded_;
    return std::min({first_end, held.next_change(), windowed.next_change(), selected.next_change()}) - step_;
  }

  void prefetch(std::int64_t steps, std::int64_t joining_tokens) const override {
    constexpr std::size_t usual_block_size = 64;
    const bool finishes = members_.first_step() <= step_ + steps;
    ledger_.prefetch();
    if (finishes) {
      members_.first().prefetch();
      members_.prefetch(members_.first_step());
    }
    if (joining_tokens > 0) members_.prefetch(step_ + steps + joining_tokens);
    if (finishes || joining_tokens > 0) {
      prefetch_bytes(opening_blocks_.data(),
                     std::min(opening_blocks_.size(), usual_block_size) * sizeof(std::int64_t));
    } else {
      prefetch_bytes(&opening_blocks_[position_], cache_line);
    }
  }

  void join(Request& request, Instant now) override {
    request.sequence.joined_step = step_;
    ledger_.join(request, now, size() == 0);
    tally(request, 1);
    members_.add(request, last_step_of(request));
    sum_up();
  }

  void stall_until(Instant now, Cause cause) override {
    if (size() > 0) ledger_.stall_until(now, cause);
  }

  BlockChange advance(const StepRun& step_run, const StepTime& time) override {
    ledger_.advance(step_run, time);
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
    Request& request = members_.first();
    members_.remove_first();
    see_off(request);
    return request;
  }

  void take(Request& member) override {
    members_.remove(member, last_step_of(member));
    see_off(member);
  }

 private:
  struct Bounded {
    BoundedContext held;  ///< The window's blocks.
    BoundedContext windowed;
    BoundedContext selected;
  };

  static std::int64_t last_step_of(const Request& member) {
    return member.sequence.joined_step + member.sequence.last - member.sequence.generated;
  }

  void see_off(Request& member) {
    member.sequence.generated += step_ - member.sequence.joined_step;
    ledger_.leave(member);
    tally(member, -1);
    sum_up();
  }

  /// Adds an up-to-date request to the sums, or with a `sign` of -1 takes it out.
  void tally(const Request& request, std::int64_t sign) {
    const std::int64_t tokens = cached_tokens(request);
    totals().context.full += sign * tokens;
    if (bounded_) {
      for (BoundedContext* each : {&bounded_->held, &bounded_->windowed, &bounded_->selected})
        each->tally(tokens, step_, sign);
    }
    // It opens a block at each step where its tokens are a multiple of the block size.
    const std::int64_t ahead = std::ssize(opening_blocks_) - past_whole_blocks(tokens, layout_->block_size);
    opening_blocks_[static_cast<std::size_t>(past_whole_blocks(step_ + ahead, layout_->block_size))] +=
        sign * (layout_->chunked || tokens < layout_->window ? layout_->growth() : layout_->full_blocks);
    totals().size += sign;
  }

  void sum_up() {
    totals().next_blocks = opening_blocks_[position_];
    totals().has_finished = members_.first_step() <= step_;
    if (!bounded_) return;
    totals().context.windowed = bounded_->windowed.sum();
    totals().context.selected = bounded_->selected.sum();
  }

  const KvLayout* layout_;
  DecodeLedger ledger_;
  std::int64_t step_ = 0;
  std::size_t position_ = 0;                  ///< `step_` modulo the block size.
  std::unique_ptr<Bounded> bounded_;          ///< Null if every layer reads the whole context.
  std::vector<std::int64_t> opening_blocks_;  ///< New blocks, by step modulo the block size.
  FinishOrder members_;
};

}  // namespace

std::unique_ptr<DecodeBatch> make_summed_batch(const LlmSpec& spec, RequestObserver& observer) {
  return std::make_unique<SummedBatch>(spec, observer);
}

}  // namespace racksim
