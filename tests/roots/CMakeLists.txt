rootnet_add_tests(roots exact_judge)

# The property test: in every number type, then header-only in double on the paths that this processor would
# not take.
function(rootnet_add_properties name library)
  add_executable(test_${name} properties.cpp)
  target_link_libraries(test_${name} PRIVATE test_main exact_judge ${library})
  target_compile_definitions(test_${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

rootnet_add_properties(properties rootnet::compiled EVERY_NUMBER_TYPE)
rootnet_add_properties(properties_without_avx512 rootnet::rootnet ROOTNET_NO_AVX512)
rootnet_add_properties(properties_without_avx2 rootnet::rootnet ROOTNET_NO_AVX2)
rootnet_add_properties(properties_one_lane rootnet::rootnet ROOTNET_NO_SIMD)
# One entry per file is enough for editors and linters.
set_target_properties(test_properties_without_avx512 test_properties_without_avx2 test_properties_one_lane
                      PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
