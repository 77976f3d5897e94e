# Built only by solver.py. SimGrid is linked by name, so that nothing else needs it to be installed.
add_executable(solver_benchmark EXCLUDE_FROM_ALL solver.cpp)
target_link_libraries(solver_benchmark PRIVATE racksim_fabric simgrid)
