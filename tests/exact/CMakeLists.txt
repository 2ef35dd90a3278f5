rootnet_add_tests(exact exact_judge)
