// The scenario of one front: a system and a point of the sweep, with one workload as a closed loop.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "sim/study/layouts/platform.hpp"

namespace racksim::frontier {

using layouts::Layout;
using layouts::Platform;
using layouts::Pool;

struct Options {
  layouts::Space space;
  std::vector<std::string> systems;  ///< Presets; empty for the scenario's own system.
  std::string workload;
};

/// All that the search chooses.
struct Setting {
  Layout layout;
  std::int64_t clients = 1;

  auto operator<=>(const Setting&) const = default;
};

class Contender {
 public:
  /// `file` and `options` must outlive it. Refuses a wrong scenario; a system that cannot be built is a
  /// `misfit`.
  Contender(const ScenarioFile& file, const Options& options, std::string preset, SweepPoint point);
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  ~Contender() = default;

  [[nodiscard]] const Options& options() const { return *options_; }
  [[nodiscard]] const SweepPoint& point() const { return point_; }
  [[nodiscard]] const std::string& system() const { return system_; }
  [[nodiscard]] const std::string& workload() const { return workload_; }
  [[nodiscard]] const ScenarioFile& given() const { return *given_; }
  /// With the system, the point and the closed loop in it.
  [[nodiscard]] const ScenarioFile& file() const { return file_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Why no layout can run; if empty, `sample` may be called.
  [[nodiscard]] std::string misfit() const { return platform_.sample() ? "" : platform_.misfit(); }
  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] const Scenario& sample() const { return platform().sample().value(); }
  [[nodiscard]] const LlmSpec& llm() const { return *sample().deployments.back().llm(); }

  [[nodiscard]] std::vector<Change> changes(const Setting& setting) const;
  [[nodiscard]] Scenario read(const Setting& setting, std::uint64_t replication = 0) const;

  /// The same with mature software, if that is far from today's and the scenario names none.
  [[nodiscard]] std::optional<SweepPoint> mature_point() const;
  [[nodiscard]] Contender at(SweepPoint point) const {
    return {*given_, *options_, preset_, std::move(point)};
  }
  /// The same with other options, which must outlive it.
  [[nodiscard]] Contender with(const Options& options) const { return {*given_, options, preset_, point_}; }

 private:
  [[nodiscard]] Node tree();
  void keep_one_load(Node& root);
  void require_llm() const;

  const ScenarioFile* given_;
  const Options* options_;
  std::string preset_;
  SweepPoint point_;
  std::string system_;
  std::string workload_;
  std::vector<std::string> warnings_;
  ScenarioFile file_;
  layouts::Subject subject_;
  Platform platform_;
};

/// For each system, every point of the sweep. The arguments must outlive them.
std::deque<Contender> contenders_of(const ScenarioFile& file, const Options& options);

}  // namespace racksim::frontier
