find_package(nlohmann_json CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  message(STATUS "rootnet: skipping the tests of io, which need nlohmann-json")
  return()
endif()

rootnet_add_tests(io)
target_link_libraries(test_io PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_io PRIVATE SAVED_MODELS="${CMAKE_CURRENT_SOURCE_DIR}")
