find_package(doctest REQUIRED)

add_subdirectory(benchmarks)

# Test code spends its time in the layers, so optimising it would only slow the build.
add_compile_options(-O0)

add_subdirectory(fuzz)

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

get_property(layers GLOBAL PROPERTY RACKSIM_LAYERS)
foreach(layer ${layers})
  racksim_units(tests/${layer} sources)
  if(sources)
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE test_main racksim_${layer})
    add_test(NAME ${layer} COMMAND test_${layer} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()
