add_executable(bench_eigenproblem eigenproblem_bench.cpp)
target_link_libraries(bench_eigenproblem PRIVATE rootnet::rootnet benchmark::benchmark_main)

# Matslise is not packaged. CMAKE_PREFIX_PATH can point to a build of it.
find_path(MATSLISE_INCLUDE_DIR matslise/liouville.h)
find_library(MATSLISE_LIBRARY matslise)
if(MATSLISE_INCLUDE_DIR AND MATSLISE_LIBRARY)
  add_executable(bench_matslise matslise_bench.cpp)
  target_include_directories(bench_matslise SYSTEM PRIVATE ${MATSLISE_INCLUDE_DIR})
  target_link_libraries(bench_matslise PRIVATE rootnet::rootnet ${MATSLISE_LIBRARY})
endif()
