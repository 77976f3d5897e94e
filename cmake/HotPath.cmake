# The files that every request passes through. cmake/Tuning.cmake optimises across them; doing so for all would take
# many minutes.
set(racksim_hot_path
  sim/core/distribution
  sim/core/event_queue
  sim/core/random
  sim/stats/batched_histogram
  sim/stats/log_histogram
  sim/stats/series
  sim/stats/tail_floor
  models/workload/arrivals
  models/workload/request_source
  models/fabric/fabric
  models/fabric/graph/routes
  models/fabric/graph/wires
  models/fabric/sharing/class_share
  models/fabric/sharing/convoys
  models/fabric/sharing/demands
  models/fabric/sharing/fair_share
  models/fabric/sharing/link_load
  models/fabric/sharing/messages
  models/fabric/sharing/queueing
  models/fabric/sharing/queueing_crowd
  models/fabric/sharing/queueing_demands
  models/fabric/sharing/run_ahead
  models/fabric/sharing/transfers
  models/device/host_cpu
  models/device/kernels/kernel
  models/device/power/power_manager
  models/device/power/power_meter
  models/device/power/thermal
  models/serving/deployment
  models/serving/fleet
  models/serving/front_end
  models/serving/replica_set
  models/serving/roster
  models/serving/routing/round_robin
  models/device/kernels/roofline
  models/neural/lowering
  models/engine/batching/lane
  models/engine/execution/executor
  models/engine/scheduler/vllm
  models/engine/scheduler/scheduler
  models/engine/llm_replica
  models/engine/execution/llm_step
  models/engine/execution/lockstep
  models/engine/execution/step_clock
  models/engine/batching/continuous
  models/engine/batching/decode_ledger
  models/engine/batching/summed_batch
  models/engine/batching/visited_batch
  models/engine/cache/cache
  models/engine/cache/lane_memory
  sim/run/measuring/caveats
  sim/run/measuring/load_meter
  sim/run/measuring/slo_sample
  sim/run/loaded_rack
  sim/run/settling/pilot
  sim/run/simulation
  sim/run/settling/trial_run
  sim/run/measuring/workload_tally)
list(TRANSFORM racksim_hot_path PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM racksim_hot_path APPEND .cpp)
foreach(file ${racksim_hot_path})
  if(NOT EXISTS ${file})
    message(FATAL_ERROR "cmake/HotPath.cmake names ${file}, which does not exist.")
  endif()
endforeach()
