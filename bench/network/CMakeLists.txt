add_executable(bench_network network_bench.cpp)
target_link_libraries(bench_network PRIVATE rootnet::compiled benchmark::benchmark_main)
