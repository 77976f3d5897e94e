#include "models/faults/faults.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace racksim {
namespace {

std::vector<std::string> places_of(const Occurrence& occurrence, const Topology& topology) {
  std::vector<std::string> places;
  places.reserve(occurrence.nodes.size() + occurrence.links.size());
  for (const NodeId node : occurrence.nodes) places.push_back(topology.nodes[node].name);
  for (const LinkSpan& span : occurrence.links) {
    const LinkSpec& link = topology.links[span.link];
    std::string& place =
        places.emplace_back(fmt::format("{} - {}", topology.nodes[link.a].name, topology.nodes[link.b].name));
    if (span.count == link.count) continue;
    place += fmt::format(" #{}", span.first);
    if (span.count > 1) place += fmt::format("..{}", span.first + span.count - 1);
  }
  return places;
}

/// By names, so that a site's draws stay the same whatever else the scenario holds.
std::string stream_name(const FaultSpec& fault, const Occurrence& occurrence, const std::string& place,
                        const Topology& topology) {
  return fmt::format("faults.{}.{}.{}", fault.name, place,
                     occurrence.links.empty() ? "" : topology.links[occurrence.links.front().link].group);
}

}  // namespace

Faults::Site::Site(Faults& faults, const FaultSpec& fault, FaultEffect& its_effect, Occurrence its_occurrence)
    : spec{&fault},
      effect{&its_effect},
      occurrence{std::move(its_occurrence)},
      places{places_of(occurrence, *faults.parts_.topology)},
      stream{faults.parts_.seed,
             stream_name(fault, occurrence, places.empty() ? "" : places.front(), *faults.parts_.topology)},
      timer{[this, &faults] { faulty ? faults.end(*this) : faults.begin(*this); }} {}

Faults::Faults(const std::vector<FaultSpec>& specs, const FaultParts& parts) : parts_{parts} {
  parts_.damage = &damage_;
  parts_.log = &log_;
  effects_.reserve(specs.size());
  for (const FaultSpec& spec : specs) {
    effects_.push_back(spec.make_effect(spec, parts_));
    if (!spec.random) {
      add_site(spec, spec.nodes, spec.links);
      continue;
    }
    for (const NodeId node : spec.nodes) add_site(spec, {node}, {});
    for (const LinkSpan& span : spec.links) {
      for (int parallel = 0; parallel < span.count; ++parallel)
        add_site(spec, {}, {{span.link, span.first + parallel, 1}});
    }
  }
}

bool Faults::has_occurred(const FaultSpec& fault) const {
  return std::ranges::any_of(sites_, [&](const Site& site) { return site.spec == &fault && site.occurred; });
}

std::vector<const FaultSpec*> Faults::lasting(bool only_cuts) const {
  std::vector<const FaultSpec*> faults;
  for (const Site& site : sites_) {
    if (!site.faulty || site.occurrence.until != Instant::never()) continue;
    if (!faults.empty() && faults.back() == site.spec) continue;
    if (!only_cuts || damage_.cuts_for_good(site.occurrence)) faults.push_back(site.spec);
  }
  return faults;
}

Instant Faults::last_node_repair() const {
  Instant last;
  for (const Site& site : sites_) {
    if (site.faulty && !site.occurrence.nodes.empty() && site.occurrence.until != Instant::never())
      last = std::max(last, site.occurrence.until);
  }
  return last;
}

void Faults::add_site(const FaultSpec& spec, std::vector<NodeId> nodes, std::vector<LinkSpan> links) {
  Occurrence occurrence{static_cast<std::uint32_t>(sites_.size()), std::move(nodes), std::move(links)};
  Site& site = sites_.emplace_back(*this, spec, *effects_.back(), std::move(occurrence));
  if (spec.random) {
    plan_failure(site, *spec.random, spec.start);
  } else {
    parts_.events->schedule(site.timer, spec.start, Phase::fault);
  }
}

void Faults::plan_failure(Site& site, const RandomTiming& timing, Instant healthy_from) const {
  if (healthy_from == Instant::never()) return;
  const Instant at = healthy_from.after_seconds(timing.healthy_s.draw(site.stream));
  if (at < site.spec->end) parts_.events->schedule(site.timer, at, Phase::fault);
}

void Faults::begin(Site& site) {
  const Instant now = parts_.events->now();
  Instant until = site.spec->end;
  if (const auto& timing = site.spec->random)
    until = timing->repair_s ? now.after_seconds(timing->repair_s->draw(site.stream)) : Instant::never();
  parts_.events->schedule(site.timer, until, Phase::fault);
  site.faulty = site.occurred = true;
  site.occurrence.until = until;
  if (!site.effect->keeps_own_log()) {
    for (const std::string& place : site.places) site.rows.push_back(log_.open(*site.spec, place, now));
  }
  site.effect->begin(site.occurrence);
}

void Faults::end(Site& site) {
  const Instant now = parts_.events->now();
  site.faulty = false;
  for (const std::size_t row : std::exchange(site.rows, {})) log_.close(row, now);
  if (const auto& timing = site.spec->random) plan_failure(site, *timing, now);
  site.effect->end(site.occurrence);
}

}  // namespace racksim
