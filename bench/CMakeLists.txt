find_package(benchmark CONFIG REQUIRED)

rootnet_add_subdirectories()
