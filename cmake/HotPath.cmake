# Optimises across the files that every request passes through. Doing so for all files would take minutes to link.
# The objects keep their ordinary code too, with which the tests link at once.
function(racksim_optimise_hot_path target)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT supported LANGUAGES CXX)
  if(NOT supported OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
    return()
  endif()
  set(files
    sim/core/distribution sim/core/event_queue sim/core/random
    sim/stats/batched_histogram sim/stats/log_histogram sim/stats/series
    models/workload/request_source
    models/fabric/fabric models/fabric/messages
    models/device/host_cpu models/device/kernel models/device/llm_kernels
    models/device/power_manager models/device/power_meter models/device/thermal
    models/serving/deployment models/serving/fleet models/serving/roster
    models/serving/llm_replica models/serving/llm_step models/serving/lockstep models/serving/step_clock
    models/serving/batching/continuous models/serving/batching/summed_batch
    models/serving/kv/cache models/serving/kv/lane_memory
    sim/run/caveats sim/run/load_meter sim/run/loaded_rack sim/run/pilot sim/run/simulation
    sim/run/trial_run sim/run/workload_tally)
  list(TRANSFORM files APPEND .cpp)
  foreach(file ${files})
    if(NOT EXISTS ${PROJECT_SOURCE_DIR}/${file})
      message(FATAL_ERROR "cmake/HotPath.cmake names ${file}, which does not exist.")
    endif()
  endforeach()
  set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS -flto=auto -ffat-lto-objects -fno-math-errno)
  target_link_options(${target} PRIVATE -flto=auto -ffp-contract=off)
  add_link_options(-fno-lto)
endfunction()
