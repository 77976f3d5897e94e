option(RACKSIM_TESTS "Build the tests" ON)
option(RACKSIM_UNITY "Compile each folder as one unit" ON)
option(RACKSIM_TUNE "Optimise the hot path by its profile, where GCC can" ON)
option(RACKSIM_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE_PROGRAM})
endif()

# Fused multiply-add would make results depend on the processor that the binary was built for.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(RACKSIM_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It takes every included source for a header.
  add_compile_options(-Wno-subobject-linkage)
endif()
if(RACKSIM_WERROR)
  add_compile_options(-Werror)
endif()
