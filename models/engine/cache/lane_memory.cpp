#include "models/engine/cache/lane_memory.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace racksim {

LaneMemory::LaneMemory(const LlmSpec& spec, LaneSite site)
    : spec_{&spec},
      site_{std::move(site)},
      cache_{spec.layout, spec.kv_blocks},
      tiers_{std::move(site_.tiers), spec.layout, bytes_of(1), spec.kv_blocks, *site_.mover, *site_.events} {}

SharedPart LaneMemory::match(const Request& request) const {
  if (!caches(request)) return {};
  const std::int64_t prompt = request.sequence.source ? 0 : prompt_tokens(request);
  return cache_.match(request.shape.prefix, prompt,
                      request.shape.input_tokens + request.shape.output_tokens - prompt);
}

bool LaneMemory::fits(const Request& request, const SharedPart& part, std::int64_t spare_blocks) const {
  return cache_.fits(request.shape.prefix, part, spec_->layout.blocks(prompt_tokens(request)) + spare_blocks);
}

CachedTokens LaneMemory::known_cached(const Request& request, Instant by) const {
  if (!caches(request)) return {};
  const Prefix& prefix = request.shape.prefix;
  const std::size_t in_hbm = cache_.cached_by(prefix, match(request).segments, by);
  const std::size_t in_all =
      tiers_.empty() ? in_hbm : tiers_.match(prefix, in_hbm, prompt_tokens(request), by).segments;
  return {tokens_hit(request, in_hbm), tokens_hit(request, in_all) - tokens_hit(request, in_hbm)};
}

std::int64_t LaneMemory::tokens_to_compute(const Request& request) const {
  const KvSource* source = request.sequence.source.get();
  return prompt_tokens(request) -
         (source != nullptr ? source->tokens : tokens_hit(request, match(request).segments));
}

void LaneMemory::hold(Request& request, const SharedPart& part) {
  Sequence& sequence = request.sequence;
  cache_.hold(request.shape.prefix, part, spec_->layout.blocks(prompt_tokens(request)));
  sequence.shared = part;
  sequence.prefilled = tokens_hit(request, part.segments);
  const bool has_own_cache = sequence.source != nullptr;
  if (!has_own_cache && caches(request) && !tiers_.empty()) find_offloaded(request);
  if (sequence.source) sequence.prefilled = sequence.source->tokens;
  if (!has_own_cache && request.preemptions == 0 && !sequence.migrating)
    request.cached_tokens = sequence.prefilled;
  // A source with no nodes is a cache that is already here.
  if (sequence.source && sequence.source->nodes.empty()) request.let_go_of_source();
}

void LaneMemory::fetch(Request& request, std::function<void()> on_loaded) {
  KvSource& source = *request.sequence.source;
  const std::int64_t blocks =
      source.blocks.value_or(spec_->layout.blocks_to_move(request.sequence.prefilled));
  source.on_loaded = std::move(on_loaded);
  source.arrived_early = bytes_sent_ahead(source);
  site_.mover->move(
      source.nodes, site_.devices, bytes_of(blocks) - source.arrived_early,
      [this, &request](const FabricTime& time) { end_fetch(request, time); }, &request, source.software);
}

void LaneMemory::end_fetch(Request& request, const FabricTime& time) {
  site_.interrupt();
  KvSource& source = *request.sequence.source;
  // The receiver was not known while the prompt ran, so those bytes load the links now.
  if (source.arrived_early > Bytes{})
    site_.mover->move(source.nodes, site_.devices, source.arrived_early, [](const FabricTime&) {}, this);
  if (request.sequence.migrating) {
    request.charge(Cause::fault, request.accounted + time.total());
  } else {
    request.charge(time);
  }
  std::function<void()> on_loaded = std::move(source.on_loaded);
  std::shared_ptr<KvSource> next = source.next;
  request.let_go_of_source();
  request.sequence.source = std::move(next);
  if (request.sequence.source) {
    fetch(request, std::move(on_loaded));
  } else {
    on_loaded();
  }
}

void LaneMemory::share_prefix(Request& request, std::int64_t tokens) {
  SharedPart& part = request.sequence.shared;
  const std::size_t before = part.segments;
  const Prefix& prefix = request.shape.prefix;
  const std::size_t known = cache_.share(prefix, part, tokens, site_.events->now());
  if (part.segments == before) return;
  std::vector<Piece> pieces;
  std::size_t kept = before;
  // As in vLLM: where this prompt was seen to part from another, and where it ends.
  for (std::size_t segments : {known, part.segments}) {
    if (segments > 0 && (*prefix)[segments - 1].cut_short) --segments;
    if (!spec_->layout.has_checkpoints() || segments <= kept) continue;
    cache_.keep_checkpoint(prefix, kept = segments);
    if (tiers_.empty()) continue;
    for (const Piece& piece : checkpoint_pieces(spec_->layout, prefix, segments)) {
      if (std::ranges::count(pieces, piece.key, &Piece::key) == 0) pieces.push_back(piece);
    }
  }
  if (tiers_.empty()) return;
  // From the end, so that a segment outlasts those that follow it.
  for (std::size_t i = part.segments; i-- > 0;) pieces.push_back(segment_piece(spec_->layout, prefix, i));
  tiers_.write(pieces);
}

void LaneMemory::leave_cached(Request& request, std::int64_t tokens) {
  share(request, tokens);
  // Blocks that nobody will ask for matter only for what they push out.
  if (cache_.has_prefixes() || tiers_.has_prefixes()) share_own_blocks(request, tokens);
}

// A session's answer is one segment, which cannot be divided, so of a turn only the prompt stays.
void LaneMemory::keep_for_later(Request& request, std::int64_t tokens) {
  if (spec_->prefix_cache && !spec_->layout.has_checkpoints()) share_own_blocks(request, tokens);
}

void LaneMemory::share_own_blocks(Request& request, std::int64_t tokens) {
  Prefix& prefix = request.shape.prefix;
  if (prefix && prefix->back().end >= tokens) return;
  if (!prefix) request.sequence.shared.window_from = spec_->layout.window_start(tokens);
  std::vector<Segment> segments = prefix ? *prefix : std::vector<Segment>{};
  const std::uint64_t own =
      derived_key(static_cast<std::uint64_t>(request.ticket.id), request.ticket.attempt);
  segments.push_back({derived_key(own, static_cast<std::uint64_t>(tokens)), tokens});
  prefix = std::make_shared<const std::vector<Segment>>(std::move(segments));
  share(request, tokens);
}

void LaneMemory::release(Request& request, std::int64_t tokens) {
  cache_.release(request.shape.prefix, std::exchange(request.sequence.shared, {}),
                 spec_->layout.blocks(tokens));
}

bool LaneMemory::swap_out(Request& request, std::int64_t tokens, std::function<void()> on_out) {
  const Bytes bytes = bytes_of(spec_->layout.blocks_to_move(tokens));
  if (!spec_->swaps || !tiers_.first().reserve(bytes)) return false;
  request.sequence.source = std::make_shared<KvSource>(KvSource{
      tokens, std::nullopt, tiers_.first().nodes(), [this, bytes] { tiers_.first().unreserve(bytes); }});
  swaps_.emplace(&request, release_later(request, tokens));
  site_.mover->move(
      site_.devices, tiers_.first().nodes(), bytes,
      [this, &request, on_out = std::move(on_out)](const FabricTime& /*time*/) {
        end_swap(request);
        on_out();
      },
      &request);
  return true;
}

void LaneMemory::park(Request& request, std::int64_t computed, std::int64_t held) {
  auto source = std::make_shared<KvSource>();
  source->tokens = computed;
  source->nodes = site_.devices;
  source->release = release_later(request, held);
  source->software = {Duration::from_seconds(spec_->engine.handoff_overhead_s),
                      spec_->engine.handoff_efficiency};
  request.sequence.source = std::move(source);
}

void LaneMemory::wipe() {
  site_.mover->stop_all(this);
  tiers_.drop_writes();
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
  const OffloadedPart part =
      tiers_.match(request.shape.prefix, request.sequence.shared.segments, prompt_tokens(request));
  request.sequence.source = tiers_.source_of(part, tokens_hit(request, part.segments));
  if (!request.sequence.source || request.preemptions > 0 || request.sequence.migrating) return;
  std::ranges::transform(part.tokens, request.offloaded_tokens.begin(),
                         [](std::int64_t tokens) { return static_cast<std::int32_t>(tokens); });
}

}  // namespace racksim
