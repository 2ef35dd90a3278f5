rootnet_add_tests(neural)
