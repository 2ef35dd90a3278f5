include(${PROJECT_SOURCE_DIR}/cmake/program_dependencies.cmake)
if(missing_for_workbench)
  message(STATUS "rootnet: skipping the workbench, which needs ${missing_for_workbench}")
  return()
endif()

# The page is compiled in, so that the program is one file.
foreach(kind html css js)
  file(READ page.${kind} page_${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.${kind})
endforeach()
configure_file(page.hpp.in page.hpp @ONLY)

add_executable(rootnet_workbench answer.cpp graph_picture.cpp main.cpp mode_pictures.cpp modes_answer.cpp
               roots_answer.cpp seed_pictures.cpp)
set_target_properties(rootnet_workbench PROPERTIES OUTPUT_NAME rootnet-workbench UNITY_BUILD ON)
target_include_directories(rootnet_workbench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rootnet_workbench PRIVATE toolkit CLI11::CLI11
                      $<TARGET_NAME_IF_EXISTS:httplib::httplib> $<TARGET_NAME_IF_EXISTS:PkgConfig::httplib>)
if(ROOTNET_INSTALL)
  install(TARGETS rootnet_workbench OPTIONAL COMPONENT rootnet_programs)
endif()
