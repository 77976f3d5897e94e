set(RACKSIM_SANITIZE "" CACHE STRING "Build with Clang's sanitizers: address (with undefined behaviour) or thread")

if(RACKSIM_SANITIZE STREQUAL "address")
  set(sanitizers address,undefined,float-cast-overflow)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(RACKSIM_SANITIZE STREQUAL "thread")
  set(sanitizers thread)
elseif(RACKSIM_SANITIZE)
  message(FATAL_ERROR "RACKSIM_SANITIZE is '${RACKSIM_SANITIZE}'; it can be address, thread or empty.")
else()
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "RACKSIM_SANITIZE needs Clang; add -DCMAKE_CXX_COMPILER=clang++ in a new build folder.")
endif()

# Clang blames us for a deprecated call inside libstdc++ 12's stable_sort.
add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only
                    -Wno-deprecated-declarations)
add_link_options(-fsanitize=${sanitizers})

# Little of a run is spent in the last layers, and optimising them would double their build time.
cmake_language(DEFER CALL set_property TARGET racksim_output racksim_study racksim_cli APPEND PROPERTY COMPILE_OPTIONS -O0)
