find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS graph program_options)
find_package(Eigen3 3.3 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml 1.11 REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

# yaml-cpp's target gained a namespace in 0.8.
add_library(racksim::yaml INTERFACE IMPORTED)
target_link_libraries(racksim::yaml INTERFACE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
