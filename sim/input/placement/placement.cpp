#include "sim/input/placement/placement.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/placement/arrangement.hpp"
#include "sim/input/placement/fault_sites.hpp"

namespace racksim::placement {
namespace {

std::vector<bool> training_devices(const std::vector<TrafficSpec>& traffic, const Topology& topology) {
  std::vector<bool> taken(topology.nodes.size());
  for (const TrafficSpec& each : traffic) {
    const auto* training = std::get_if<Training>(&each.pattern);
    if (training == nullptr) continue;
    for (const NodeId device : training->devices) {
      if (taken[device])
        throw LayoutError{each.origin, "{} already runs another training job", topology.nodes[device].name};
      taken[device] = true;
    }
  }
  return taken;
}

std::vector<NodeId> unreserved_accelerators(const std::vector<bool>& reserved, const Topology& topology) {
  std::vector<NodeId> accelerators;
  for (NodeId node = 0; node < topology.nodes.size(); ++node) {
    if (topology.nodes[node].kind == NodeKind::accelerator && !reserved[node]) accelerators.push_back(node);
  }
  return accelerators;
}

/// A deployment's own list is reserved for it, unless another names the same devices; then they fill it in
/// order.
std::vector<NodeId> available_to(const DeploymentDraft& draft, const std::vector<NodeId>& unreserved,
                                 const std::vector<bool>& taken) {
  std::vector<NodeId> available = draft.devices.value_or(unreserved);
  std::erase_if(available, [&](NodeId node) { return taken[node]; });
  return available;
}

using Replicas = std::vector<std::vector<NodeId>>;

/// Among the devices of the kind that it would have had anyway.
Replicas claim_faulty_devices(const DeploymentDraft& draft, std::vector<NodeId> available,
                              std::span<const FaultSpec> faults, const Topology& topology) {
  if (available.empty()) return {};
  const DeviceSpec& kind = *topology.nodes[available.front()].device;
  std::erase_if(available, [&](NodeId node) { return *topology.nodes[node].device != kind; });
  return replicas_on_faults({draft.replicas, draft.devices_each, draft.spread}, std::move(available), faults,
                            topology);
}

/// Places the replicas that come after the `pinned` ones.
void place_in_order(DeploymentDraft& draft, const Replicas& pinned, std::vector<NodeId> available,
                    std::vector<bool>& taken, const Topology& topology) {
  DeploymentSpec& spec = draft.spec;
  const std::size_t slots = available.size() / draft.devices_each + pinned.size();
  const std::size_t free = available.size() + pinned.size() * draft.devices_each;
  const std::size_t replicas = draft.replicas + spec.spares;
  if (slots < replicas) {
    throw LayoutError(
        spec.origin,
        "replicas: {}{} x {} in `parallel` needs {} and {} free; lower either, or add system.copies",
        draft.replicas, spec.spares > 0 ? fmt::format(" and spares: {}", spec.spares) : "",
        draft.devices_each, counted(static_cast<std::int64_t>(replicas * draft.devices_each), "accelerator"),
        free == 1 ? "1 is" : fmt::format("{} are", free));
  }
  if (draft.spread && !pinned.empty()) {
    // The others are spaced from the first.
    std::ranges::rotate(available, std::ranges::find_if(available, [&](NodeId node) {
                          return node > pinned.front().front();
                        }));
  }
  for (std::size_t replica = pinned.size(); replica < replicas; ++replica) {
    const std::size_t slot = (draft.spread ? replica * slots / replicas : replica) - pinned.size();
    const auto devices = std::span{available}.subspan(slot * draft.devices_each, draft.devices_each);
    spec.replicas.emplace_back(devices.begin(), devices.end());
    for (const NodeId device : devices) taken[device] = true;
  }
  const NodeSpec& first = topology.nodes[(pinned.empty() ? spec.replicas : pinned).front().front()];
  spec.device = first.device;
  const bool is_predicted = spec.llm() != nullptr || spec.pass() != nullptr;
  for (const std::vector<NodeId>& devices : spec.replicas) {
    for (const NodeId device : devices) {
      if (!is_predicted || *topology.nodes[device].device == *spec.device) continue;
      throw LayoutError{spec.origin, "{} and {} are different devices; choose one kind with 'devices'",
                        first.name, topology.nodes[device].name};
    }
  }
}

Claim claim_of(const DeploymentDraft& draft) {
  Claim claim{{draft.devices_each}, draft.spread, draft.spec.replicas};
  if (const LlmSpec* llm = draft.spec.llm()) {
    claim.groups = {draft.devices_each, static_cast<std::size_t>(llm->shard.data * llm->shard.tensor),
                    static_cast<std::size_t>(llm->shard.tensor)};
  }
  return claim;
}

/// Among the devices of one kind, since a move must not change what a deployment runs on.
void mend_straddling(std::span<DeploymentDraft> drafts, const DeviceSpec& kind, std::vector<bool> off_limits,
                     const Topology& topology) {
  const auto is_of_kind = [&](NodeId node) {
    return topology.nodes[node].device && *topology.nodes[node].device == kind;
  };
  const auto all_of_kind = [&](const std::vector<NodeId>& devices) {
    return std::ranges::all_of(devices, is_of_kind);
  };
  std::vector<DeploymentDraft*> movable;
  std::vector<Claim> claims;
  for (DeploymentDraft& draft : drafts) {
    if (!draft.devices && !draft.spec.replicas.empty() &&
        std::ranges::all_of(draft.spec.replicas, all_of_kind)) {
      movable.push_back(&draft);
      claims.push_back(claim_of(draft));
      continue;
    }
    for (const std::vector<NodeId>& devices : draft.spec.replicas) {
      for (const NodeId device : devices) off_limits[device] = true;
    }
  }
  if (std::ranges::all_of(movable, [](const DeploymentDraft* draft) { return draft->devices_each == 1; }))
    return;
  std::vector<NodeId> devices;
  for (NodeId node = 0; node < topology.nodes.size(); ++node) {
    if (is_of_kind(node)) devices.push_back(node);
  }
  const Enclosures enclosures{topology, devices};
  std::erase_if(devices, [&](NodeId device) { return off_limits[device]; });
  claims = arrange(claims, devices, enclosures);
  for (std::size_t i = 0; i < claims.size(); ++i) movable[i]->spec.replicas = std::move(claims[i].replicas);
}

/// Returns how many replicas it has put on faults, which is at most `most_pinned`.
std::size_t place_pinning(std::size_t most_pinned, std::span<DeploymentDraft> drafts,
                          const std::vector<TrafficSpec>& traffic, std::span<const FaultSpec> faults,
                          const Topology& topology) {
  for (DeploymentDraft& draft : drafts) draft.spec.replicas.clear();
  std::vector<bool> taken = training_devices(traffic, topology);
  std::vector<bool> reserved = taken;
  for (const DeploymentDraft& draft : drafts) {
    for (const NodeId device : draft.devices.value_or(std::vector<NodeId>{})) reserved[device] = true;
  }
  const std::vector<NodeId> unreserved = unreserved_accelerators(reserved, topology);
  std::vector<Replicas> pinned;
  std::size_t count = 0;
  for (const DeploymentDraft& draft : drafts) {
    pinned.emplace_back();
    if (!draft.on_faults) continue;
    pinned.back() = claim_faulty_devices(draft, available_to(draft, unreserved, taken), faults, topology);
    pinned.back().resize(std::min(pinned.back().size(), most_pinned - count));
    count += pinned.back().size();
    for (const std::vector<NodeId>& devices : pinned.back()) {
      for (const NodeId device : devices) reserved[device] = taken[device] = true;
    }
  }
  std::vector<const DeviceSpec*> kinds;
  for (std::size_t index = 0; index < drafts.size(); ++index) {
    DeploymentDraft& draft = drafts[index];
    place_in_order(draft, pinned[index], available_to(draft, unreserved, taken), taken, topology);
    if (std::ranges::none_of(kinds, [&](const DeviceSpec* kind) { return *kind == *draft.spec.device; }))
      kinds.push_back(draft.spec.device.get());
  }
  for (const DeviceSpec* kind : kinds) mend_straddling(drafts, *kind, reserved, topology);
  // They come first, since spares and the replicas that an autoscaler leaves idle are the last.
  for (std::size_t index = 0; index < drafts.size(); ++index) {
    Replicas& replicas = drafts[index].spec.replicas;
    replicas.insert(replicas.begin(), pinned[index].begin(), pinned[index].end());
  }
  return count;
}

/// The copies of the system that each replica has devices in, added up.
std::size_t copies_spanned(std::span<const DeploymentDraft> drafts, const Topology& topology) {
  std::size_t count = 0;
  for (const DeploymentDraft& draft : drafts) {
    for (const std::vector<NodeId>& devices : draft.spec.replicas) {
      std::set<std::optional<std::uint32_t>> copies;
      for (const NodeId device : devices) copies.insert(topology.nodes[device].copy);
      count += copies.size();
    }
  }
  return count;
}

}  // namespace

void place(std::span<DeploymentDraft> drafts, const std::vector<TrafficSpec>& traffic,
           std::span<const FaultSpec> faults, const Topology& topology) {
  place_pinning(0, drafts, traffic, faults, topology);
  if (std::ranges::none_of(drafts, &DeploymentDraft::on_faults)) return;
  // A replica that had to straddle copies for it would be slower than any operator's.
  const std::size_t unpinned = copies_spanned(drafts, topology);
  std::size_t pinned = place_pinning(SIZE_MAX, drafts, traffic, faults, topology);
  while (copies_spanned(drafts, topology) > unpinned)
    pinned = place_pinning(pinned - 1, drafts, traffic, faults, topology);
}

}  // namespace racksim::placement
