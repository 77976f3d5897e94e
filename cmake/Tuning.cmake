# Profile-guided optimisation of the hot path, with GCC. The files are compiled to count their branches, a trainer runs
# cmake/training and two examples, and they are compiled again with the counts and optimised together. The tuned objects
# are linked ahead of the layers, whose plain copies serve the tests. No option here changes any arithmetic.
function(racksim_tune target)
  if(NOT RACKSIM_TUNE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_BUILD_TYPE STREQUAL "Release"
     OR CMAKE_CROSSCOMPILING)
    return()
  endif()
  include(CheckIPOSupported)
  check_ipo_supported(RESULT supported LANGUAGES CXX)
  if(NOT supported)
    return()
  endif()

  set(folder ${PROJECT_BINARY_DIR}/tuning)
  set(layers "")
  foreach(source ${racksim_hot_path})
    file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR} ${source})
    string(REGEX REPLACE "^[a-z]+/([a-z]+)/.*" "\\1" layer ${source})
    string(APPEND text_of_${layer} "#include \"${source}\"\n")
    list(APPEND layers ${layer})
  endforeach()
  list(REMOVE_DUPLICATES layers)
  set(units "")
  foreach(layer ${layers})
    file(CONFIGURE OUTPUT ${folder}/${layer}.cpp CONTENT "${text_of_${layer}}")
    # GCC finds a function's counts by this name, which would otherwise differ between the two objects.
    set_property(SOURCE ${folder}/${layer}.cpp PROPERTY COMPILE_OPTIONS -dumpbase ${folder}/counts/${layer})
    list(APPEND units ${folder}/${layer}.cpp)
  endforeach()

  # A request passes through many small functions, more than GCC inlines by itself. Pairing neighbouring fields in
  # vectors makes loads wait for the stores just before them. The plain copies give the warnings.
  set(options -O3 -fno-tree-slp-vectorize -fno-math-errno -ffp-contract=off -w
              --param=inline-unit-growth=400 --param=max-inline-insns-auto=400 --param=max-inline-insns-single=600
              --param=large-function-growth=1000 --param=large-stack-frame-growth=5000)
  foreach(objects racksim_counting racksim_tuned)
    add_library(${objects} OBJECT ${units})
    target_link_libraries(${objects} PRIVATE racksim_run)
    target_compile_options(${objects} PRIVATE ${options})
  endforeach()
  # The counts must be of the same early passes, but not of all that inlining.
  target_compile_options(racksim_counting PRIVATE -fprofile-generate --param=inline-unit-growth=0)
  # What the training never ran is still optimised for speed, and a run's threads may have miscounted.
  target_compile_options(racksim_tuned PRIVATE -flto=auto -fprofile-use -fprofile-partial-training -fprofile-correction)

  get_target_property(sources ${target} SOURCES)
  add_executable(racksim_trainer ${sources})
  target_link_libraries(racksim_trainer PRIVATE racksim_counting racksim_cli)
  target_link_options(racksim_trainer PRIVATE -fprofile-generate)
  # ccache cannot see the counts, and clang-tidy has the plain copies.
  set_target_properties(racksim_counting racksim_tuned racksim_trainer PROPERTIES CXX_COMPILER_LAUNCHER ""
                                                                                  EXPORT_COMPILE_COMMANDS OFF)

  file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/training/*.yaml)
  list(APPEND scenarios ${PROJECT_SOURCE_DIR}/scenarios/helios/agents.yaml ${PROJECT_SOURCE_DIR}/scenarios/helios/checkpoint.yaml)
  set(runs "")
  foreach(scenario ${scenarios})
    list(APPEND runs COMMAND racksim_trainer run ${scenario} --json > ${folder}/result.json)
  endforeach()
  add_custom_command(OUTPUT ${folder}/trained
                     COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/counts
                     ${runs}
                     COMMAND ${CMAKE_COMMAND} -E touch ${folder}/trained
                     DEPENDS racksim_trainer ${scenarios} COMMENT "Profiling the hot path" VERBATIM)
  add_custom_target(racksim_training DEPENDS ${folder}/trained)
  add_dependencies(racksim_tuned racksim_training)

  target_link_libraries(${target} PRIVATE racksim_tuned)
  target_link_options(${target} PRIVATE -flto=auto ${options})
endfunction()
