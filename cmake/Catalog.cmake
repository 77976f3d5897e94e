# Compiles the catalog's YAML files into the target, so that an installed binary needs no data files. A small
# program parses them first, with the target's own parser.
function(racksim_embed_catalog target)
  set(input ${PROJECT_SOURCE_DIR}/sim/input)
  add_library(racksim_packer_yaml OBJECT ${input}/files/decimal.cpp ${input}/files/line_reader.cpp
              ${input}/yaml/emit.cpp ${input}/yaml/node.cpp ${input}/yaml/parse.cpp ${input}/yaml/tree_builder.cpp)
  target_link_libraries(racksim_packer_yaml PUBLIC racksim_core racksim::yaml nlohmann_json::nlohmann_json
                                                   Iconv::Iconv ICU::i18n ICU::uc Unistring::Unistring)
  target_compile_options(racksim_packer_yaml PRIVATE -O0)
  # clang-tidy has the target's copies.
  set_target_properties(racksim_packer_yaml PROPERTIES UNITY_BUILD ${RACKSIM_UNITY} EXPORT_COMPILE_COMMANDS OFF)
  add_executable(racksim_packer ${input}/catalog/packer/main.cpp)
  target_link_libraries(racksim_packer PRIVATE racksim_packer_yaml)

  set(root ${PROJECT_SOURCE_DIR}/scenarios/catalog)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.yaml)
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  set(packed ${PROJECT_BINARY_DIR}/packed_catalog.cpp)
  add_custom_command(OUTPUT ${packed} COMMAND racksim_packer ${files} > ${packed} DEPENDS racksim_packer ${paths}
                     WORKING_DIRECTORY ${root} COMMENT "Packing the catalog" VERBATIM)
  target_sources(${target} PRIVATE ${packed})
endfunction()
