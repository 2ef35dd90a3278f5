rootnet_add_tests(simd)
