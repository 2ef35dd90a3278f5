rootnet_add_tests(network)
