# Our own tests, examples and benchmarks. A project that embeds rootnet never reads this file.

option(BUILD_TESTING "Build the tests" ON)
option(ROOTNET_BUILD_EXAMPLES "Build the examples" ${BUILD_TESTING})
option(ROOTNET_BUILD_BENCH "Build the benchmarks" OFF)
option(ROOTNET_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${ROOTNET_WERROR}>:-Werror>)
  # Without a build type, build as most users do.
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    add_compile_options(-O2 -DNDEBUG)
  endif()
endif()

# It was added before these options were, and is held to them too.
get_directory_property(options COMPILE_OPTIONS)
target_compile_options(rootnet_compiled PRIVATE ${options})
set_target_properties(rootnet_compiled PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS ON)

# Adds each folder below the current one that has a CMakeLists.txt.
function(rootnet_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ROOTNET_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(ROOTNET_BUILD_BENCH)
  add_subdirectory(bench)
endif()
