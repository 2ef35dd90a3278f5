find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "rootnet: skipping the tests of the docs, which need Python 3.9")
  return()
endif()

add_executable(test_docs snippets.cpp)
target_link_libraries(test_docs PRIVATE test_main rootnet::compiled)
set_target_properties(test_docs PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# A snippet may name a result without using it.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(test_docs PRIVATE -Wno-unused)
endif()
add_test(NAME docs COMMAND test_docs)

find_package(nlohmann_json CONFIG QUIET)
if(nlohmann_json_FOUND)
  target_link_libraries(test_docs PRIVATE nlohmann_json::nlohmann_json)
else()
  set(without --without rootnet/io.hpp)
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(extractor ${CMAKE_CURRENT_SOURCE_DIR}/extract_snippets.py)
add_custom_command(OUTPUT snippets.cpp COMMAND Python3::Interpreter ${extractor} snippets.cpp ${pages} ${without}
                   DEPENDS ${extractor} ${pages} VERBATIM)
