#include "sim/study/size/designs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "sim/run/rough_capacity/plan.hpp"
#include "sim/study/size/shortlist.hpp"

namespace racksim::sizing {
namespace {

using layouts::given_or;
using layouts::powers;
using layouts::Set;
using layouts::Space;

class Lister {
 public:
  explicit Lister(const Platform& platform)
      : platform_{&platform}, space_{&platform.subject().space}, spec_{&platform.pools().front()} {}

  Designs list(const Experiment& experiment) && {
    require_room_for_replicas();
    if (spec_->llm() != nullptr) {
      add_llms(experiment);
    } else {
      add_servers();
    }
    return std::move(listed_);
  }

 private:
  void require_room_for_replicas() const {
    for (const Role role : {Role::whole, Role::prefill, Role::decode}) {
      const std::int64_t least = platform_->least_replicas(role);
      if (least > space_->most_replicas && (role == Role::whole || space_->pooling != Pooling::never))
        throw InputError{
            {"--replicas"}, "the deployment's 'autoscale' or 'reserved' needs at least {}", least};
    }
  }

  void add_servers() {
    const Space& space = *space_;
    for (const auto& [flag, given] : {std::pair{"--tensor", !space.tensor.empty()},
                                      {"--pipeline", !space.pipeline.empty()},
                                      {"--data", !space.data.empty()},
                                      {"--expert", !space.expert.empty()},
                                      {"--max-tokens", !space.max_tokens.empty()},
                                      {"--draft", !space.draft.empty()},
                                      {"--pools", space.pooling.has_value()}}) {
      if (given) throw InputError{{flag}, "is for LLMs only, and '{}' is not one", spec_->name};
    }
    const auto& server = std::get<ServerSpec>(spec_->model);
    // A batch takes one request's `service_time`, so a larger one would be capacity for nothing.
    Set batches = server.pass ? powers(4, 256) : Set{};
    if (!server.batch_times.empty()) {
      batches = powers(2, server.batch_times.rbegin()->first);
      batches.insert(server.batch_times.rbegin()->first);
    }
    batches.insert(server.max_batch);
    for (const std::int64_t batch : given_or(space.max_batch, batches))
      add({{.tensor = std::ssize(spec_->replicas.front()), .max_batch = batch}});
  }

  void add_llms(const Experiment& experiment) {
    const LlmSpec& llm = *spec_->llm();
    const Set batches = given_or(space_->max_batch, {64, 256, 1024, llm.max_batch});
    const Set budgets = given_or(space_->max_tokens, {512, 2048, 8192, llm.max_tokens});
    const layouts::Load load = layouts::load_of(*platform_->sample(), platform_->target());
    const std::vector<Pool> shapes = layouts::wanted_shapes(*platform_, listed_.skipped);
    const auto variants = [&](Role role) {
      return shortlist(*platform_, role, shapes, load, budgets, experiment, listed_.skipped);
    };
    add_colocated(variants(Role::whole), batches, budgets);
    const std::vector<Pool> prefillers = variants(Role::prefill);
    add_pools(prefillers, variants(Role::decode), *batches.rbegin(), *budgets.rbegin());
  }

  void add_colocated(const std::vector<Pool>& variants, const Set& batches, const Set& budgets) {
    for (Pool pool : variants) {
      for (const std::int64_t batch : batches) {
        for (const std::int64_t budget : budgets) {
          // A step's budget limits its batch too, so a still larger batch is the same design again.
          const auto enough = batches.lower_bound(budget * pool.pipeline);
          pool.max_batch = batch;
          pool.max_tokens = budget;
          if (enough == batches.end() || batch <= *enough) add({pool});
        }
      }
    }
  }

  /// Prompts do not hold up a decode pool's steps, so pools take only the largest batching limits.
  void add_pools(const std::vector<Pool>& prefillers, const std::vector<Pool>& decoders, std::int64_t batch,
                 std::int64_t budget) {
    for (const Pool& prefill : prefillers) {
      for (const Pool& decode : decoders) {
        Layout layout{prefill, decode};
        for (Pool& pool : layout) std::tie(pool.max_batch, pool.max_tokens) = std::pair{batch, budget};
        if (platform_->devices(layout) <= platform_->most_devices()) add(layout);
      }
    }
  }

  void add(Layout layout) {
    for (std::size_t pool = 0; pool < layout.size(); ++pool)
      layout[pool].replicas = platform_->least_replicas(role_of(layout, pool));
    try {
      const Plan plan = make_plan(platform_->read(layout));
      Design design{layout};
      for (std::size_t pool = 0; pool < layout.size(); ++pool) {
        const DeploymentPlan& planned = plan.deployments[platform_->target() + pool];
        if (!planned.capacity_per_s) {
          listed_.skipped.emplace(describe(layout), "no prompt fits the model's context or the KV cache");
          return;
        }
        design.capacity_per_s.push_back(*planned.capacity_per_s / real(layout[pool].replicas));
        listed_.offered_per_s = planned.offered_per_s;
      }
      listed_.designs.push_back(std::move(design));
    } catch (const InputError& error) {
      listed_.skipped.emplace(describe(layout), error.without_file());
    }
  }

  const Platform* platform_;
  const Space* space_;
  const DeploymentSpec* spec_;
  Designs listed_;
};

double share_to_serve(const Scenario& scenario, std::size_t target) {
  const bool alone = std::ranges::count(scenario.workloads, target, &WorkloadSpec::target) == 1;
  double least = 1;
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (workload.target != target) continue;
    const SourceSpec& source = workload.source;
    // The rough capacity knows nothing of cached prefixes, nor of tenants that stop at different times.
    const bool stops_early = !alone && source.requests && scenario.measure == Measure::whole;
    if (!is_steady(source.arrivals) || source.prefix || source.has_sessions() || stops_early) return 0;
    double share = 0;
    for (const Objective& objective : workload.slo.objectives) share = std::max(share, objective.fraction);
    least = std::min(least, share * (1 - workload.slo.max_rejected));
  }
  return least;
}

}  // namespace

Designs list_designs(const Platform& platform, const Experiment& experiment) {
  if (!platform.sample()) return {.skipped = {{"any layout", platform.misfit()}}};
  Designs listed = Lister{platform}.list(experiment);
  listed.share_to_serve = share_to_serve(*platform.sample(), platform.target());
  return listed;
}

}  // namespace racksim::sizing
