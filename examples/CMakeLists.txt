# Each file here is a whole program that fails if its result is wrong, so it doubles as a test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE rootnet::compiled)
  add_test(NAME example_${name} COMMAND ${name})
endforeach()

rootnet_add_subdirectories()
