add_library(fuzz_quantities OBJECT quantities.cpp)
add_library(fuzz_scenarios OBJECT scenarios.cpp tree_mutator.cpp)
add_library(fuzz_traces OBJECT traces.cpp)
add_library(fuzz_logs OBJECT logs.cpp)

# Every build compiles the targets; only one with AddressSanitizer links them to libFuzzer.
foreach(target quantities scenarios traces logs)
  target_link_libraries(fuzz_${target} PUBLIC racksim_run)
  if(RACKSIM_SANITIZE STREQUAL "address")
    add_executable(${target}_fuzzer EXCLUDE_FROM_ALL)
    target_link_libraries(${target}_fuzzer PRIVATE fuzz_${target})
    target_link_options(${target}_fuzzer PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()

# Coverage of the parsers alone: in the models it would slow every sanitized test.
if(RACKSIM_SANITIZE STREQUAL "address")
  target_compile_options(racksim_input PRIVATE -fsanitize=fuzzer-no-link)
endif()
