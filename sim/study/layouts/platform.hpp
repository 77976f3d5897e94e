// One system under search: how many devices and copies a layout takes of it, and the scenario that results.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/study/layouts/layout.hpp"
#include "sim/study/layouts/subject.hpp"

namespace racksim::layouts {

class Platform {
 public:
  /// An empty `preset` is the scenario's own system. Refuses one that lacks a node that the scenario names,
  /// and a `--draft` that the deployment has no use for.
  Platform(const Subject& subject, const std::string& preset);

  [[nodiscard]] const Subject& subject() const { return *subject_; }
  [[nodiscard]] const std::string& name() const { return choice_.name; }
  [[nodiscard]] bool drops_changes() const { return choice_.drops_changes; }
  [[nodiscard]] std::int64_t devices_in_copy() const { return devices_in_copy_; }
  [[nodiscard]] std::int64_t most_copies() const { return most_copies_; }
  [[nodiscard]] std::int64_t most_devices() const {
    return std::min(subject_->space.max_devices.value_or(INT64_MAX), most_copies_ * devices_in_copy_);
  }
  /// What `--replicas`, `autoscale.min` and `reserved` ask for.
  [[nodiscard]] std::int64_t least_replicas(Role role) const;

  /// The scenario in some layout that fits, to learn its model from; absent if none does, for `misfit`.
  [[nodiscard]] const std::optional<Scenario>& sample() const { return sample_; }
  [[nodiscard]] const std::string& misfit() const { return misfit_; }
  /// The place of the deployment, or of its prefill pool, in `Scenario::deployments`.
  [[nodiscard]] std::size_t target() const { return target_; }
  /// The sample's deployment, or its prefill and decode pools.
  [[nodiscard]] std::span<const DeploymentSpec> pools() const;
  /// Those of all its workloads.
  [[nodiscard]] std::vector<Objective> objectives() const;
  [[nodiscard]] bool limits(Metric metric) const;
  [[nodiscard]] const LlmSpec& llm(Role role) const {
    return *(role == Role::prefill ? pools().front() : pools().back()).llm();
  }
  /// The tokens to draft; 0 is no speculation.
  [[nodiscard]] Set drafts() const;

  /// All that the scenario then occupies: spares, other deployments and training jobs too.
  [[nodiscard]] std::int64_t devices(const Layout& layout) const;
  /// The fewest that hold those, and the nodes that the scenario names.
  [[nodiscard]] std::int64_t copies(const Layout& layout) const;
  [[nodiscard]] std::vector<Change> changes(const Layout& layout) const;
  /// The same, once for each way in which the layout can meet the scenario's faults: with either pool first.
  [[nodiscard]] std::vector<std::vector<Change>> changes_on_faults(const Layout& layout) const;
  [[nodiscard]] Scenario read(const Layout& layout) const;
  /// With that pool as the whole deployment, under the keys of its role.
  [[nodiscard]] Scenario read_alone(const Pool& pool, Role role) const;

 private:
  [[nodiscard]] std::vector<Change> changes(const Layout& layout, std::int64_t copies) const;
  /// A pool's own key, or else the deployment's.
  [[nodiscard]] const Node* key_of(Role role, std::string_view key) const;
  [[nodiscard]] Layout smallest(Pool pool) const;
  [[nodiscard]] std::int64_t count_devices_in_copy() const;
  void pin_faulty_neighbours();
  void find_least_copies();
  void take_sample();
  void survey(const Scenario& scenario);

  const Subject* subject_;
  SystemChoice choice_;
  std::vector<Change> pins_;  ///< The `devices` of other deployments that faults touch.
  std::int64_t least_copies_ = 1;
  std::int64_t most_copies_ = 1;
  std::int64_t devices_in_copy_ = 1;
  std::int64_t held_devices_ = 0;
  std::size_t target_ = 0;
  std::optional<Scenario> sample_;
  std::string misfit_;
};

}  // namespace racksim::layouts
