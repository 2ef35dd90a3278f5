find_package(CLI11 CONFIG QUIET)
if(NOT CLI11_FOUND)
  message(STATUS "Skipping root_paper, which needs CLI11")
  return()
endif()

add_executable(root_paper main.cpp)
target_link_libraries(root_paper PRIVATE rootnet::compiled CLI11::CLI11)
add_test(NAME example_root_paper
         COMMAND root_paper --degrees 5 --samples 1000 --lm-epochs 20 --pso-iterations 50 --family-size 5)
