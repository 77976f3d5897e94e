// The readings of a run's running totals, taken between events: at the ends of the measured time, and in the
// windows of the time series.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "models/engine/execution/step_clock.hpp"
#include "sim/run/measuring/usage.hpp"
#include "sim/run/tables/deployment_series.hpp"
#include "sim/run/tables/device_series.hpp"
#include "sim/run/tables/host_series.hpp"
#include "sim/run/tables/link_series.hpp"

namespace racksim {

class Recorder final : private StepLog {
 public:
  /// A run that lasts until `at` would make too many rows of a table at the scenario's window.
  struct RowLimit {
    Instant at = Instant::never();
    std::string_view table;
  };
  /// Runs the same scenario without tables, enforcing the limit.
  using Rehearsal = std::function<void(const RowLimit&)>;

  /// The arguments must outlive the recorder. The measured time begins at `start`.
  Recorder(const Scenario& scenario, Rack& rack, Instant start, bool keep_rows, StepLog* step_log);

  /// Only a run can tell how long it lasts. So once the tables are large, and long before they fill the
  /// memory, a rehearsal finds out whether they will pass their limit.
  void rehearse_with(Rehearsal rehearsal) { rehearsal_ = std::move(rehearsal); }
  /// Before the first event.
  void enforce(const RowLimit& limit) { row_limit_ = limit; }

  /// Takes the readings that are due before the next event, and returns when the next is due.
  Instant catch_up();
  /// The measured time ends with that tick, unless it ends sooner.
  void end_at(Instant at);
  /// After `finish`: it ends where that of another run of the same scenario did.
  void end_as(const Recorder& other) { last_ = other.last(); }
  /// The last reported request has ended. Unless `load_stayed_on`, all that happened since the measured time
  /// ended was its own.
  void finish(bool load_stayed_on);

  /// Equal to `last` if the measured time never began.
  [[nodiscard]] const UsageReading& first() const {
    return first_ && first_->at <= last().at ? *first_ : last();
  }
  [[nodiscard]] const UsageReading& last() const;

  [[nodiscard]] Duration window() const;
  /// `links`, `devices`, `hosts` and `deployments`, up to now.
  std::vector<Table> series_tables() &&;

 private:
  struct AllSeries {
    LinkSeries links;
    DeviceSeries devices;
    HostSeries hosts;
    DeploymentSeries deployments;
  };

  void limit_rows(Duration window);
  void sample_series(AllSeries& series);
  void add(std::span<const NodeId> devices, const StepRun& step_run) override;

  const Scenario* scenario_;
  Rack* rack_;
  StepLog* step_log_;
  Instant start_;
  Instant end_ = Instant::never();
  Instant next_reading_;
  std::optional<UsageReading> first_;
  std::optional<UsageReading> last_;
  std::optional<AllSeries> series_;
  RowLimit row_limit_;
  Instant rehearse_at_ = Instant::never();
  Rehearsal rehearsal_;
};

}  // namespace racksim
