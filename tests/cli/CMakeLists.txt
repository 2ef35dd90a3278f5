include(${PROJECT_SOURCE_DIR}/cmake/program_dependencies.cmake)
if(missing_for_command OR NOT ROOTNET_BUILD_EXAMPLES)
  return()
endif()
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
  message(STATUS "rootnet: skipping the tests of the command, which need Python 3.9 and a native build")
  return()
endif()

add_test(NAME cli COMMAND Python3::Interpreter -B -m unittest discover --pattern *_test.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(cli PROPERTIES ENVIRONMENT ROOTNET_COMMAND=$<TARGET_FILE:rootnet_command>)
