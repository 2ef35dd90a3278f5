rootnet_add_tests(roots)

# The property test: in every number type, then in double on the paths that this processor would not take.
function(rootnet_add_properties name)
  add_executable(test_${name} properties.cpp)
  target_link_libraries(test_${name} PRIVATE test_main)
  target_compile_definitions(test_${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

rootnet_add_properties(properties EVERY_NUMBER_TYPE)
rootnet_add_properties(properties_without_avx2 ROOTNET_NO_AVX2)
rootnet_add_properties(properties_one_lane ROOTNET_NO_SIMD)
# One entry per file is enough for editors and linters.
set_target_properties(test_properties_without_avx2 test_properties_one_lane PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
