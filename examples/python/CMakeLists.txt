# The Python package, laid out under <build>/python. setup.py builds the same target for pip.

option(ROOTNET_BUILD_PYTHON "Build the Python package" OFF)
if(NOT ROOTNET_BUILD_PYTHON)
  return()
endif()

find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir OUTPUT_VARIABLE pybind11_folder
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 2.10 CONFIG REQUIRED HINTS ${pybind11_folder})
find_package(nlohmann_json 3.11 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/rootnet)
Python_add_library(rootnet_python MODULE WITH_SOABI binding/module.cpp)
target_link_libraries(rootnet_python PRIVATE rootnet::compiled pybind11::headers nlohmann_json::nlohmann_json)
# With a generator expression, no folder is added for the configuration.
set_target_properties(rootnet_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>
                                                CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# The numerical work is all in rootnet::compiled, and the rest compiles much faster so.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  target_compile_options(rootnet_python PRIVATE -O1)
endif()

file(GLOB sources CONFIGURE_DEPENDS rootnet/*.py rootnet/*.pyi rootnet/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  configure_file(${source} ${package}/${name} COPYONLY)
endforeach()

add_test(NAME python COMMAND Python::Interpreter -m unittest discover --pattern *_test.py
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/python)
set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
