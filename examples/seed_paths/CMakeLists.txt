add_executable(seed_paths seed_paths.cpp)
target_link_libraries(seed_paths PRIVATE rootnet::compiled)
