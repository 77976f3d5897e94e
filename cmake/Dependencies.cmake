list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})

# Looks for a package, and notes the Debian packages that provide it if it is missing.
macro(racksim_find name debian)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_libraries ${name})
    string(APPEND missing_packages " ${debian}")
  endif()
endmacro()

racksim_find(Boost "libboost-graph-dev libboost-program-options-dev" 1.74 CONFIG COMPONENTS graph program_options)
racksim_find(Ceres libceres-dev 2.1 CONFIG)
racksim_find(fmt libfmt-dev)
racksim_find(HDF5 libhdf5-dev COMPONENTS C)
racksim_find(Iconv libc6-dev)
racksim_find(ICU libicu-dev COMPONENTS i18n uc)
racksim_find(LibCSV libcsv-dev)
racksim_find(muparser libmuparser-dev CONFIG)
racksim_find(nlohmann_json nlohmann-json3-dev 3.10)
racksim_find(pugixml libpugixml-dev 1.11)
racksim_find(Unistring libunistring-dev)
racksim_find(yaml-cpp libyaml-cpp-dev)
if(missing_libraries)
  list(JOIN missing_libraries ", " missing_libraries)
  message(FATAL_ERROR "racksim needs libraries that are missing or too old: ${missing_libraries}.\n"
                      "On Debian 12 or later, run this; elsewhere, install your system's equivalents.\n"
                      "  sudo apt-get install${missing_packages}\n")
endif()
find_package(Threads REQUIRED)

# yaml-cpp's target gained a namespace in 0.8.
add_library(racksim::yaml INTERFACE IMPORTED)
target_link_libraries(racksim::yaml INTERFACE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# Debian's shared HDF5 loads curl and thirty more libraries at every start, for an S3 driver that the archive leaves
# out. The sanitizers know HDF5's own leaks by the shared library's name.
get_filename_component(hdf5_folder "${HDF5_C_LIBRARY_hdf5}" DIRECTORY)
if(EXISTS "${hdf5_folder}/libhdf5.a" AND EXISTS /etc/debian_version AND NOT RACKSIM_SANITIZE)
  set(hdf5_libraries ${HDF5_C_LIBRARIES})
  list(TRANSFORM hdf5_libraries REPLACE "/libhdf5\\.so$" "/libhdf5.a")
  list(FILTER hdf5_libraries EXCLUDE REGEX "/lib(curl|crypto)\\.")
  set_target_properties(HDF5::HDF5 PROPERTIES INTERFACE_LINK_LIBRARIES "${hdf5_libraries}")
endif()
