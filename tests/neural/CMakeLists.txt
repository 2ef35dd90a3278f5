rootnet_add_tests(neural exact_judge)
