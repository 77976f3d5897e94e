#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "models/engine/batching/bounded_context.hpp"
#include "models/engine/batching/decode_batch.hpp"
#include "models/engine/batching/decode_ledger.hpp"

namespace racksim {
namespace {

class VisitedBatch final : public DecodeBatch {
 public:
  VisitedBatch(const LlmSpec& spec, RequestObserver& observer, RandomStream acceptance, bool shortcuts)
      : spec_{&spec},
        observer_{&observer},
        acceptance_{acceptance},
        queries_{spec.speculation.queries()},
        window_{spec.shard.shape.window, spec.shard.shape.chunked},
        selection_{spec.shard.shape.sparse_tokens},
        is_plain_{window_.tokens == 0 && selection_.tokens == 0 && !spec.layout.has_checkpoints() &&
                  std::has_single_bit(static_cast<std::uint64_t>(spec.layout.block_size))} {
    if (shortcuts) ledger_.emplace(observer, spec.engine.front_end.stream_interval);
  }

  [[nodiscard]] ContextSize growth() const override { return {}; }
  [[nodiscard]] std::int64_t longest_run() const override { return 1; }

  [[nodiscard]] std::int64_t blocks_for(std::int64_t steps) const override {
    ensure(steps == 1, "a visited batch runs one step at a time");
    return next_blocks();
  }

  void visit(const std::function<void(Request&, std::int64_t)>& visitor) const override {
    for (const Member& member : members_)
      visitor(*member.request, member.request->sequence.last - member.left);
  }

  void join(Request& request, Instant now) override {
    const Sequence& sequence = request.sequence;
    if (ledger_) ledger_->join(request, now, members_.empty());
    const auto place = std::ranges::upper_bound(members_, sequence.seniority, {}, &Member::seniority);
    const Member& member =
        *members_.insert(place, {&request, sequence.seniority, cached_tokens(request),
                                 sequence.last - sequence.generated, acceptance_at(draw_chance())});
    count(member, 1);
  }

  void stall_until(Instant now, Cause cause) override {
    if (members_.empty()) return;
    if (ledger_) {
      ledger_->stall_until(now, cause);
      return;
    }
    for (const Member& member : members_) member.request->charge(cause, now);
  }

  BlockChange advance(const StepRun& step_run, const StepTime& time) override {
    if (ledger_) ledger_->advance(step_run, time);
    if (ledger_ && is_plain_) return advance_plainly();
    // In locals, which no store to a member can change.
    RandomStream draws = acceptance_;
    Sums sums;
    std::int64_t freed = 0;
    for (Member& member : members_) {
      const std::int64_t tokens = std::min(yield(member.acceptance, draws, queries_), member.left);
      freed += spec_->layout.blocks_freed(member.cached, member.cached + tokens);
      member.cached += tokens;
      member.left -= tokens;
      tally(sums, member, 1);
      if (ledger_) continue;
      observer_->note_steps(*member.request, 1, step_run.end, spec_->engine.front_end.stream_interval,
                            member.left == 0);
      member.request->charge(time);
    }
    acceptance_ = draws;
    return {take_up(sums) + freed, freed};
  }

  Request& take_finished() override { return leave(std::ranges::find(members_, 0, &Member::left)); }

  void take(Request& member) override {
    leave(std::ranges::lower_bound(members_, member.sequence.seniority, {}, &Member::seniority));
  }

 private:
  /// Of one request. One draw serves for all the drafted tokens: the first j are accepted with chance p^j.
  struct Acceptance {
    double chance;
    std::array<std::uint64_t, 3> thresholds;  ///< For as many as are usually drafted; zero beyond the draft.
  };

  struct Member {
    Request* request;
    std::int64_t seniority;
    std::int64_t cached;
    std::int64_t left;  ///< Of its answer.
    Acceptance acceptance;
  };

  struct Sums {
    ContextSize context;
    std::int64_t blocks = 0;
    std::int64_t next_blocks = 0;  ///< If every drafted token of the next step is accepted.
    std::int64_t finished = 0;
  };

  /// Some answers are easier to guess than others, which sets the tail of TPOT.
  double draw_chance() {
    const auto& [tokens, chance, spread, cost] = spec_->speculation;
    if (spread == 0 || chance == 0 || chance == 1) return chance;
    return 1 / (1 + (1 / chance - 1) * std::exp(spread * acceptance_.normal()));
  }

  [[nodiscard]] Acceptance acceptance_at(double chance) const {
    Acceptance acceptance{chance, {}};
    double all_accepted = 1;
    for (std::size_t drafted = 0;
         drafted < acceptance.thresholds.size() && std::cmp_less(drafted + 1, queries_); ++drafted)
      acceptance.thresholds.at(drafted) = RandomStream::threshold(all_accepted *= chance);
    return acceptance;
  }

  static std::int64_t yield(const Acceptance& acceptance, RandomStream& draws, std::int64_t queries) {
    const auto& [chance, thresholds] = acceptance;
    const std::uint64_t draw = draws.whole_uniform();
    const auto accepts = [draw](std::uint64_t threshold) {
      return static_cast<std::int64_t>(draw < threshold);
    };
    std::int64_t tokens = 1 + accepts(thresholds[0]) + accepts(thresholds[1]) + accepts(thresholds[2]);
    if (queries <= std::ssize(thresholds) + 1) [[likely]]
      return tokens;
    for (double all_accepted = chance * chance * chance; tokens > std::ssize(thresholds) && tokens < queries;
         ++tokens) {
      all_accepted *= chance;
      if (draw >= RandomStream::threshold(all_accepted)) break;
    }
    return tokens;
  }

  /// The same sums as `tally` gives, without its branches.
  BlockChange advance_plainly() {
    const std::int64_t block = spec_->layout.block_size;
    const std::int64_t queries = queries_;
    const auto rounded_up = [block](std::int64_t tokens) {
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(tokens + block - 1) &
                                       static_cast<std::uint64_t>(-block));
    };
    RandomStream draws = acceptance_;
    std::int64_t context = 0;
    std::int64_t held = 0;
    std::int64_t held_next = 0;
    std::int64_t finished = 0;
    for (Member& member : members_) {
      const std::int64_t tokens = std::min(yield(member.acceptance, draws, queries), member.left);
      member.cached += tokens;
      member.left -= tokens;
      context += member.cached;
      held += rounded_up(member.cached);
      held_next += rounded_up(member.cached + std::min(queries, member.left));
      finished += member.left == 0 ? 1 : 0;
    }
    acceptance_ = draws;
    const std::int64_t each = spec_->layout.full_blocks;
    return {take_up({{context},
                     whole_blocks(held, block) * each,
                     whole_blocks(held_next - held, block) * each,
                     finished})};
  }

  /// Returns the blocks that the batch has gained.
  std::int64_t take_up(const Sums& sums) {
    totals().context.full = sums.context.full;
    totals().context.windowed = sums.context.windowed;
    totals().context.selected = sums.context.selected;
    totals().next_blocks = sums.next_blocks;
    totals().has_finished = sums.finished > 0;
    finished_ = sums.finished;
    return sums.blocks - std::exchange(blocks_, sums.blocks);
  }

  void count(const Member& member, std::int64_t sign) {
    Sums sums{context(), blocks_, next_blocks(), finished_};
    tally(sums, member, sign);
    totals().size += sign;
    take_up(sums);
  }

  void tally(Sums& sums, const Member& member, std::int64_t sign) const {
    const KvLayout& layout = spec_->layout;
    const std::int64_t ahead = member.cached + std::min(queries_, member.left);
    const std::int64_t blocks = layout.blocks(member.cached);
    sums.context.full += sign * member.cached;
    sums.context.windowed += sign * window_.of(member.cached);
    sums.context.selected += sign * selection_.of(member.cached);
    sums.blocks += sign * blocks;
    sums.next_blocks += sign * (layout.blocks(ahead) - blocks + layout.blocks_freed(member.cached, ahead));
    sums.finished += member.left == 0 ? sign : 0;
  }

  Request& leave(std::vector<Member>::iterator member) {
    Request& request = *member->request;
    request.sequence.generated = request.sequence.last - member->left;
    if (ledger_) ledger_->leave(request);
    count(*member, -1);
    members_.erase(member);
    return request;
  }

  const LlmSpec* spec_;
  RequestObserver* observer_;
  RandomStream acceptance_;
  std::int64_t queries_;
  ContextLimit window_;
  ContextLimit selection_;
  bool is_plain_;  ///< Every layer reads the whole context, and a block is a power of two.
  std::optional<DecodeLedger> ledger_;
  std::vector<Member> members_;  ///< In order of seniority.
  std::int64_t blocks_ = 0;
  std::int64_t finished_ = 0;
};

}  // namespace

std::unique_ptr<DecodeBatch> make_visited_batch(const LlmSpec& spec, RequestObserver& observer,
                                                RandomStream acceptance, bool shortcuts) {
  return std::make_unique<VisitedBatch>(spec, observer, acceptance, shortcuts);
}

}  // namespace racksim
