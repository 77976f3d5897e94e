#include "models/engine/llm_replica.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/core/mapped.hpp"

namespace racksim {
namespace {

/// Drives are written from the host's memory, if that is an earlier tier.
std::vector<TierSite> tiers_of(const LlmSpec& llm, const std::vector<NodeId>& devices, const Site& site,
                               std::map<NodeId, OffloadStore>& stores) {
  std::vector<TierSite> tiers;
  std::vector<NodeId> before_drives = devices;
  for (const OffloadSpec& offload : llm.offload) {
    const auto nearest = [&](NodeId device) {
      return memory_node(*site.fabric, device, offload.tier).value();
    };
    const auto store_at = [&](NodeId node) -> OffloadStore& {
      return stores.try_emplace(node, offload.capacity).first->second;
    };
    const std::vector<NodeId> nodes = mapped(devices, nearest);
    tiers.push_back({{nodes, store_at},
                     offload.tier == MemoryTier::nvme ? before_drives : devices,
                     site.topology->nodes[nodes.front()].memory.value().write_cost});
    if (offload.tier == MemoryTier::host) before_drives = nodes;
  }
  return tiers;
}

}  // namespace

LlmReplica::LlmReplica(const ReplicaSpec& spec, const Site& site, const LlmSupplies& supplies,
                       ReplicaOwner& owner)
    : events_{site.events}, round_robin_{spec.llm()->engine.round_robin_ranks} {
  const LlmSpec& llm = *spec.llm();
  const auto make_batch = [&] {
    const bool keeps_sums = supplies.shortcuts && llm.speculation.tokens == 0;
    return keeps_sums ? make_summed_batch(llm, *supplies.observer)
                      : make_visited_batch(llm, *supplies.observer, {supplies.acceptance_seeds->bits(), ""},
                                           supplies.shortcuts);
  };
  lanes_.reserve(static_cast<std::size_t>(llm.shard.data));
  for (std::int64_t rank = 0; rank < llm.shard.data; ++rank) {
    LaneSite lane{.devices = devices_of_rank(llm.shard, site.devices, rank),
                  .mover = supplies.mover,
                  .events = site.events,
                  .interrupt = [this, first = lanes_.size()] { group_of(first).interrupt(); }};
    lane.tiers = tiers_of(llm, lane.devices, site, *supplies.stores);
    lanes_.emplace_back(spec, lane, make_batch(), owner, *supplies.observer, supplies.shortcuts);
  }
  const std::vector<std::vector<NodeId>> groups = lockstep_groups(llm.shard, site.devices);
  const std::size_t lanes_each = lanes_.size() / groups.size();
  Site own = site;
  for (const std::vector<NodeId>& devices : groups) {
    own.devices = devices;
    Channels channels;
    LlmStepModel& model = supplies.models->for_site(own, channels);
    const std::span lanes = std::span{lanes_}.subspan(groups_.size() * lanes_each, lanes_each);
    groups_.push_back(std::make_unique<Lockstep>(spec, own, channels, model, lanes, owner));
  }
}

void LlmReplica::enqueue(Request& request) {
  const std::size_t lane = request.sequence.lane = lanes_.size() == 1 ? 0 : choose_lane(request);
  group_of(lane).add(lanes_[lane], request);
}

void LlmReplica::prefetch(int stage) const {
  if (stage == 0) {
    prefetch_bytes(groups_.data());
    prefetch_bytes(lanes_.data(), sizeof(ContinuousBatcher));
  } else if (stage == 1) {
    prefetch_bytes(groups_.front().get(), sizeof(Lockstep));
    lanes_.front().lane().waiting.prefetch(0);
  }
}

void LlmReplica::cancel(Request& request) {
  group_of(request.sequence.lane).interrupt();
  lanes_[request.sequence.lane].cancel(request, events_->now());
}

void LlmReplica::wipe() {
  for (const auto& group : groups_) group->clock().abandon();
  for (ContinuousBatcher& batcher : lanes_) racksim::wipe(batcher.lane(), events_->now());
}

void LlmReplica::evict(Request& request) {
  group_of(request.sequence.lane).interrupt();
  racksim::evict(lanes_[request.sequence.lane].lane(), request, events_->now());
}

void LlmReplica::set_evacuating(bool evacuating) {
  for (const auto& group : groups_) group->set_evacuating(evacuating);
}

bool LlmReplica::lends_cache() const { return std::ranges::any_of(lanes_, &ContinuousBatcher::lends_cache); }

std::int64_t LlmReplica::running() const { return summed(lanes_, &ContinuousBatcher::running); }

std::int64_t LlmReplica::overtaken_by(const Request& request) const {
  return summed(lanes_, [&](const auto& batcher) { return batcher.lane().waiting.overtaken_by(request); });
}

std::int64_t LlmReplica::vacancy(std::int64_t outstanding) const {
  if (std::ranges::any_of(lanes_, [](const ContinuousBatcher& each) { return !each.lane().waiting.empty(); }))
    return 0;
  return std::max<std::int64_t>(0, lanes_.front().max_running() * std::ssize(lanes_) - outstanding);
}

// Each is divided first, since their sum could outlast the clock.
Duration LlmReplica::busy_time() const {
  std::int64_t ticks = 0;
  for (const auto& group : groups_) ticks += group->clock().busy_time().ticks() / std::ssize(groups_);
  return Duration::from_ticks(ticks);
}

double LlmReplica::kv_share() const { return summed(groups_, &Lockstep::kv_share) / real(groups_.size()); }

CachedTokens LlmReplica::known_cached(const Request& request, Instant by) {
  for (const auto& group : groups_) group->clock().catch_up();
  CachedTokens most;
  for (const ContinuousBatcher& batcher : lanes_) {
    const CachedTokens own = batcher.lane().memory.known_cached(request, by);
    if (std::tie(own.in_hbm, own.offloaded) > std::tie(most.in_hbm, most.offloaded)) most = own;
  }
  return most;
}

ReplicaUsage LlmReplica::read_usage() {
  ReplicaUsage usage;
  for (const auto& group : groups_) {
    group->clock().catch_up();
    usage.steps += group->steps();
    usage.batched += group->batched();
  }
  usage.busy = busy_time();
  for (ContinuousBatcher& batcher : lanes_) {
    usage.preemptions += batcher.lane().preemptions;
    usage.peak_kv_share = std::max(usage.peak_kv_share, batcher.lane().memory.cache().read_peak());
  }
  return usage;
}

void LlmReplica::audit() const {
  for (const auto& group : groups_) group->audit();
}

Lockstep& LlmReplica::group_of(std::size_t lane) {
  return *groups_[lane == 0 ? 0 : lane * groups_.size() / lanes_.size()];
}

// The lane that has most of the prompt cached, unless it is much busier than the least loaded.
std::size_t LlmReplica::choose_lane(const Request& request) {
  constexpr std::int64_t tolerated_excess = 4;
  if (round_robin_) return turn_++ % lanes_.size();
  const auto load = [](const ContinuousBatcher& batcher) { return batcher.running() + batcher.waiting(); };
  auto chosen = lanes_.begin();
  std::int64_t least = INT64_MAX;
  for (auto lane = lanes_.begin(); lane != lanes_.end(); ++lane) {
    const std::int64_t own = load(*lane);
    chosen = own < least ? lane : chosen;
    least = std::min(least, own);
  }
  if (request.shape.prefix) {
    for (const auto& group : groups_) group->clock().catch_up();
    const std::int64_t most = load(*chosen) + tolerated_excess;
    chosen = std::ranges::min_element(lanes_, {}, [&](ContinuousBatcher& batcher) {
      return std::pair{load(batcher) <= most
                           ? -static_cast<std::int64_t>(batcher.lane().memory.match(request).segments)
                           : 1,
                       load(batcher)};
    });
  }
  return static_cast<std::size_t>(chosen - lanes_.begin());
}

}  // namespace racksim
