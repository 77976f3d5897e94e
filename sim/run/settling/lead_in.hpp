// How a run is brought to its steady state before time zero, and kept there until it has been measured.
#pragma once

#include <string>
#include <vector>

#include "sim/run/settling/pilot.hpp"

namespace racksim {

struct LeadIn {
  struct Workload {
    bool leads_in = false;
    bool stays_on = false;
    Stability stability = Stability::unknown;
    SaturatedRate saturated;
    bool whole_cycle = false;  ///< The lead-in leaves it the backlog that its last measured cycle will leave.

    [[nodiscard]] bool is_sustained() const {
      return stability != Stability::overloaded && stability != Stability::collapses;
    }
  };

  Duration length;
  Duration longest_request;  ///< No request that the pilot saw took longer.
  double work_per_s = 0;     ///< What a simulated second costs, in requests.
  std::vector<Workload> workloads;
  std::vector<bool> traffic_leads_in;
  std::vector<std::string> warnings;
};

/// From an empty start, with nothing after the last reported request.
LeadIn no_lead_in(const Scenario& scenario);

/// Runs pilots. What it finds does not depend on what happens at set times, nor on the length of the run, but
/// for whether that covers a daily cycle.
LeadIn find_lead_in(const Scenario& scenario);

/// Also marks the workloads that cannot be sustained in the state that the scenario has come to by `at`.
void judge_lasting_load(const Scenario& scenario, Instant at, LeadIn& lead_in);

/// The scenario with its times on a clock that starts with the lead-in.
Scenario after_lead_in(Scenario scenario, const LeadIn& lead_in);

/// What stands in for the scenario's transfers and streams until time zero.
std::vector<TrafficSpec> lead_in_traffic(const Scenario& scenario, const LeadIn& lead_in);

}  // namespace racksim
