# `cmake --build build --target headers_stand_alone` compiles each header by itself. It takes minutes, so
# the default build leaves it out.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp ${PROJECT_SOURCE_DIR}/include/*.h)
# These are for separate compilation alone.
list(FILTER headers EXCLUDE REGEX "/include/rootnet/(src|c)[./]")
add_library(headers_stand_alone OBJECT EXCLUDE_FROM_ALL)
set_target_properties(headers_stand_alone PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(headers_stand_alone PRIVATE rootnet::rootnet $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)
find_package(nlohmann_json CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  list(FILTER headers EXCLUDE REGEX "/include/rootnet/io[./]")
endif()
foreach(header IN LISTS headers)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/include ${header})
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include <${name}>\n")
  target_sources(headers_stand_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" OR CMAKE_CROSSCOMPILING)
  message(STATUS "rootnet: skipping the tests of the package, which need Python 3.9 and a native GCC or Clang")
  return()
endif()

add_test(NAME package COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py)
set(environment CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}"
                CMAKE_GENERATOR=${CMAKE_GENERATOR} Eigen3_DIR=${Eigen3_DIR} Boost_DIR=${Boost_DIR}
                ROOTNET_VERSION=${PROJECT_VERSION} ROOTNET_LIBRARY=$<TARGET_FILE:rootnet_compiled>)
set_tests_properties(package PROPERTIES ENVIRONMENT "${environment}")
