# Adds rootnet::compiled: the library with its heavy parts compiled once. It is built in the project that links
# it, and only then, so an installed rootnet holds no binary.

add_library(rootnet_compiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/src/roots.cpp
            ${CMAKE_CURRENT_LIST_DIR}/src/networks.cpp ${CMAKE_CURRENT_LIST_DIR}/src/real_roots.cpp)
add_library(rootnet::compiled ALIAS rootnet_compiled)
target_link_libraries(rootnet_compiled PUBLIC rootnet::rootnet)
target_compile_definitions(rootnet_compiled PUBLIC ROOTNET_SEPARATE_COMPILATION)
set_target_properties(rootnet_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
# It is fast and right also in a debug project, and in one without exceptions or IEEE arithmetic.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  target_compile_options(rootnet_compiled PRIVATE -O2 -fexceptions -fno-fast-math)
endif()

# rootnet::c is the same code behind <rootnet/rootnet.h>. It asks for neither C++20 nor Eigen nor Boost.
add_library(rootnet_c INTERFACE)
add_library(rootnet::c ALIAS rootnet_c)
get_target_property(rootnet_include_dirs rootnet::rootnet INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(rootnet_c INTERFACE ${rootnet_include_dirs})
target_link_libraries(rootnet_c INTERFACE $<LINK_ONLY:rootnet_compiled>)
