#include "models/engine/cache/lane_memory.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace racksim {

LaneMemory::LaneMemory(const LlmSpec& spec, LaneSite site)
    : spec_{&spec}, site_{std::move(site)}, cache_{spec.layout, spec.kv_blocks} {}

SharedPart LaneMemory::match(const Request& request) const {
  if (!caches(request)) return {};
  const std::int64_t prompt = request.sequence.source ? 0 : prompt_tokens(request);
  return cache_.match(request.shape.prefix, prompt,
                      request.shape.input_tokens + request.shape.output_tokens - prompt);
}

bool LaneMemory::fits(const Request& request, const SharedPart& part, std::int64_t spare_blocks) const {
  return cache_.fits(request.shape.prefix, part, spec_->layout.blocks(prompt_tokens(request)) + spare_blocks);
}

std::int64_t LaneMemory::tokens_to_compute(const Request& request) const {
  const KvSource* source = request.sequence.source.get();
  return prompt_tokens(request) -
         (source != nullptr ? source->tokens : tokens_hit(request, match(request).segments));
}

bool LaneMemory::hold(Request& request, const SharedPart& part, std::function<void()> on_loaded) {
  Sequence& sequence = request.sequence;
  cache_.hold(request.shape.prefix, part, spec_->layout.blocks(prompt_tokens(request)));
  sequence.shared = part;
  sequence.prefilled = tokens_hit(request, part.segments);
  const bool has_own_cache = sequence.source != nullptr;
  if (!has_own_cache && caches(request) && site_.store) find_offloaded(request);
  if (sequence.source) sequence.prefilled = sequence.source->tokens;
  if (!has_own_cache && request.preemptions == 0 && !sequence.migrating)
    request.cached_tokens = sequence.prefilled;
  // A source with no nodes is a cache that is already here.
  if (sequence.source && sequence.source->nodes.empty()) request.let_go_of_source();
  if (!sequence.source) return false;

  const std::int64_t blocks =
      sequence.source->blocks.value_or(spec_->layout.blocks_to_move(sequence.prefilled));
  sequence.source->being_fetched = true;
  const Bytes early = bytes_sent_ahead(*sequence.source);
  site_.mover->move(
      sequence.source->nodes, site_.devices, bytes_of(blocks) - early,
      [this, &request, early, on_loaded = std::move(on_loaded)](const FabricTime& time) {
        site_.interrupt();
        // The receiver was not known while the prompt ran, so those bytes load the links now.
        if (early > Bytes{})
          site_.mover->move(
              request.sequence.source->nodes, site_.devices, early, [](const FabricTime&) {}, this);
        if (request.sequence.migrating) {
          request.charge(Cause::fault, request.accounted + time.total());
        } else {
          request.charge(causes_of(time));
        }
        request.let_go_of_source();
        on_loaded();
      },
      &request, sequence.source->software);
  return true;
}

void LaneMemory::share(Request& request, std::int64_t tokens) {
  if (!caches(request)) return;
  SharedPart& part = request.sequence.shared;
  const std::size_t before = part.segments;
  const Prefix& prefix = request.shape.prefix;
  const std::size_t known = cache_.share(prefix, part, tokens);
  if (part.segments == before) return;
  std::vector<Piece> checkpoints;
  std::size_t kept = before;
  // As in vLLM: where this prompt was seen to part from another, and where it ends.
  for (std::size_t segments : {known, part.segments}) {
    if (segments > 0 && (*prefix)[segments - 1].cut_short) --segments;
    if (!spec_->layout.has_checkpoints() || segments <= kept) continue;
    cache_.keep_checkpoint(prefix, kept = segments);
    if (!site_.store) continue;
    for (const Piece& piece : checkpoint_pieces(spec_->layout, prefix, segments)) {
      if (std::ranges::count(checkpoints, piece.key, &Piece::key) == 0) checkpoints.push_back(piece);
    }
  }
  if (site_.store) offload(prefix, part.segments, std::move(checkpoints));
}

void LaneMemory::release(Request& request, std::int64_t tokens) {
  cache_.release(request.shape.prefix, std::exchange(request.sequence.shared, {}),
                 spec_->layout.blocks(tokens));
}

bool LaneMemory::swap_out(Request& request, std::int64_t tokens, std::function<void()> on_out) {
  const Bytes bytes = bytes_of(spec_->layout.blocks_to_move(tokens));
  if (!spec_->swaps || !site_.store->reserve(bytes)) return false;
  request.sequence.source = std::make_shared<KvSource>(
      KvSource{tokens, std::nullopt, site_.store->nodes(), [this, bytes] { site_.store->unreserve(bytes); }});
  swaps_.emplace(&request, release_later(request, tokens));
  site_.mover->move(
      site_.devices, site_.store->nodes(), bytes,
      [this, &request, on_out = std::move(on_out)](const FabricTime& /*time*/) {
        end_swap(request);
        on_out();
      },
      &request);
  return true;
}

void LaneMemory::park(Request& request, std::int64_t computed, std::int64_t held) {
  const auto source = std::make_shared<KvSource>(KvSource{computed, std::nullopt, site_.devices});
  source->release = release_later(request, held);
  source->software = {Duration::from_seconds(spec_->engine.handoff_overhead_s),
                      spec_->engine.handoff_efficiency};
  request.sequence.source = source;
}

void LaneMemory::wipe() {
  site_.mover->stop_all(this);
  cache_.clear();
  swaps_.clear();
  leaving_blocks_ = departures_ = 0;
  ++wipes_;
}

Bytes LaneMemory::bytes_of(std::int64_t blocks) const {
  return spec_->layout.block_bytes * real(blocks * std::ssize(site_.devices));
}

Bytes LaneMemory::bytes_sent_ahead(const KvSource& source) const {
  if (source.sent_ahead == 0) return {};
  const KvLayout& layout = spec_->layout;
  const Bandwidth rate = site_.mover->healthy_rate(source.nodes, site_.devices) * source.software.efficiency;
  return std::min(bytes_of(layout.full_blocks * whole_blocks(source.sent_ahead - 1, layout.block_size)),
                  Bytes{rate.value * source.head_start.seconds()});
}

// The last token is always computed, since the next one comes from it.
std::int64_t LaneMemory::tokens_hit(const Request& request, std::size_t segments) const {
  if (segments == 0) return 0;
  const std::int64_t block_size = spec_->layout.block_size;
  return std::min((*request.shape.prefix)[segments - 1].end / block_size * block_size,
                  prompt_tokens(request) - 1);
}

std::function<void()> LaneMemory::release_later(Request& request, std::int64_t tokens) {
  const SharedPart part = std::exchange(request.sequence.shared, {});
  const std::int64_t blocks = spec_->layout.blocks(tokens);
  leaving_blocks_ += blocks - part.blocks;
  ++departures_;
  return [this, prefix = request.shape.prefix, part, blocks, wipes = wipes_] {
    if (wipes != wipes_) return;
    site_.interrupt();
    leaving_blocks_ -= blocks - part.blocks;
    --departures_;
    cache_.release(prefix, part, blocks);
  };
}

void LaneMemory::find_offloaded(Request& request) {
  const Prefix& prefix = request.shape.prefix;
  const auto stored = [&](const Piece& piece) { return site_.store->has(piece.key); };
  const std::size_t here = request.sequence.shared.segments;
  std::size_t usable = here;
  while (usable < prefix->size() && (*prefix)[usable].end <= prompt_tokens(request) &&
         site_.store->has((*prefix)[usable].key))
    ++usable;
  while (usable > here && !std::ranges::all_of(checkpoint_pieces(spec_->layout, prefix, usable), stored))
    --usable;
  if (usable == here) return;
  std::int64_t blocks = 0;
  for (const Piece& piece : checkpoint_pieces(spec_->layout, prefix, usable)) blocks += piece.blocks;
  for (std::size_t i = here; i < usable; ++i) blocks += segment_piece(spec_->layout, prefix, i).blocks;
  if (blocks > 0)
    request.sequence.source =
        std::make_shared<KvSource>(KvSource{tokens_hit(request, usable), blocks, site_.store->nodes()});
}

void LaneMemory::offload(const Prefix& prefix, std::size_t segments, std::vector<Piece> pieces) {
  // From the end, so that a segment outlasts those that follow it.
  for (std::size_t i = segments; i-- > 0;) pieces.push_back(segment_piece(spec_->layout, prefix, i));
  std::int64_t missing = 0;
  for (const Piece& piece : pieces) missing += site_.store->has(piece.key) ? 0 : piece.blocks;
  auto keep = [this, pieces = std::move(pieces)](const FabricTime& /*time*/) {
    for (const Piece& piece : pieces) site_.store->keep(piece.key, bytes_of(piece.blocks));
  };
  if (missing == 0) {
    keep({});
  } else {
    site_.mover->move(site_.devices, site_.store->nodes(), bytes_of(missing), std::move(keep), this);
  }
}

}  // namespace racksim
