find_package(doctest CONFIG REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

add_library(exact_judge STATIC roots/exact_judge.cpp)
target_link_libraries(exact_judge PUBLIC Boost::headers)
target_include_directories(exact_judge PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# Builds the current folder's *_test.cpp files as `test_<name>`, with any further libraries. They form one
# translation unit, so that the library's templates are instantiated once.
function(rootnet_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(test_${name} PRIVATE test_main rootnet::compiled ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# Leaves the calling folder unless the `command` or the `workbench` is built, and Python can run its tests.
macro(rootnet_require_program program)
  include(${PROJECT_SOURCE_DIR}/cmake/program_dependencies.cmake)
  if(missing_for_${program} OR NOT ROOTNET_BUILD_EXAMPLES)
    return()
  endif()
  find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
  if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
    message(STATUS "rootnet: skipping the tests of the ${program}, which need Python 3.9 and a native build")
    return()
  endif()
endmacro()

rootnet_add_subdirectories()
