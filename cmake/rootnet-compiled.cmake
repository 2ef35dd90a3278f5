# Adds rootnet::compiled: the library with its heavy parts compiled once. It is built in the project that links
# it, and only then, so an installed rootnet holds no binary.

add_library(rootnet_compiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/rootnet.cpp)
add_library(rootnet::compiled ALIAS rootnet_compiled)
target_link_libraries(rootnet_compiled PUBLIC rootnet::rootnet)
target_compile_definitions(rootnet_compiled PUBLIC ROOTNET_SEPARATE_COMPILATION)
set_target_properties(rootnet_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
# It is fast and right also in a debug or a fast-math project.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  target_compile_options(rootnet_compiled PRIVATE -O2 -fno-fast-math)
endif()
