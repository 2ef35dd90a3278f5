# What the command and the workbench share.

include(${PROJECT_SOURCE_DIR}/cmake/program_dependencies.cmake)
if(missing_for_command)
  return()
endif()

add_library(toolkit STATIC)
target_include_directories(toolkit PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(toolkit PUBLIC rootnet::compiled nlohmann_json::nlohmann_json libcsv::libcsv
                      PRIVATE muparser::muparser)

# Files of a group are compiled as one, and so share the templates that they instantiate.
set_target_properties(toolkit PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
function(toolkit_add_group group)
  target_sources(toolkit PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()
toolkit_add_group(text expression.cpp formula_syntax.cpp plot.cpp reader/reader.cpp)
toolkit_add_group(roots numbers.cpp paths.cpp seeds.cpp solving.cpp training.cpp)
toolkit_add_group(eigenproblems modes.cpp)
