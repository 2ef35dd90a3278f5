rootnet_add_tests(core)
