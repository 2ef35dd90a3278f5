add_executable(bench_neural neural_bench.cpp)
target_link_libraries(bench_neural PRIVATE rootnet::compiled benchmark::benchmark)
