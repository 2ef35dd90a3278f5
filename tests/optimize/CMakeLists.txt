rootnet_add_tests(optimize)
