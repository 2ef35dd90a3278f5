# Someone else's project, which cannot include the C++ headers.
cmake_minimum_required(VERSION 3.21)
project(c_consumer LANGUAGES C)

find_package(rootnet 0.2 CONFIG REQUIRED)
set_target_properties(rootnet::rootnet PROPERTIES IMPORTED_NO_SYSTEM ON)

add_executable(c99 main.c)
set_target_properties(c99 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(c99 PRIVATE rootnet::c)

add_executable(restricted restricted.cpp)
target_link_libraries(restricted PRIVATE rootnet::c)
