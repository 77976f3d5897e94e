# Installs the binary into the Python package, with every library that it needs except the C library's.
# Only linking differs from the usual build, so the two give the same results and share ccache.
function(racksim_install_in_wheel target)
  # The published runs that a frontier's plot shows, with their credits.
  foreach(file measurements/README.md measurements/serving/runs.csv)
    get_filename_component(parent "${file}" DIRECTORY)
    install(FILES "${PROJECT_SOURCE_DIR}/${file}" DESTINATION "racksim/${parent}")
  endforeach()

  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} DESTINATION racksim/bin)
    return()
  endif()

  # The old kind of search path also serves the libraries' own dependencies, and goes before LD_LIBRARY_PATH.
  target_link_options(${target} PRIVATE LINKER:--as-needed LINKER:--disable-new-dtags)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
  install(TARGETS ${target} DESTINATION racksim/bin)
  install(CODE "set(built \"$<TARGET_FILE:${target}>\")")
  # A wheel cannot hold links, so each library is copied under the name that the binary asks for.
  install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${built}" RESOLVED_DEPENDENCIES_VAR libraries
         PRE_EXCLUDE_REGEXES "^ld" "^lib(c|m|dl|rt|pthread|resolv|util)\\.")
    set(destination "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/racksim/bin/lib")
    file(MAKE_DIRECTORY "${destination}")
    foreach(library ${libraries})
      get_filename_component(name "${library}" NAME)
      file(COPY_FILE "${library}" "${destination}/${name}")
    endforeach()
  ]])
endfunction()
