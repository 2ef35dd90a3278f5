find_package(doctest CONFIG REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest rootnet::rootnet)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# Builds the current folder's *_test.cpp files as `test_<name>`. They form one translation unit, so
# that the library's templates are instantiated once.
function(rootnet_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(test_${name} PRIVATE test_main)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

rootnet_add_subdirectories()
