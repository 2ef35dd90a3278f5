add_executable(pretrain pretrain.cpp)
target_link_libraries(pretrain PRIVATE rootnet::compiled)
