# The installed library is the same on every platform, so its package files go under share/.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir ${CMAKE_INSTALL_DATADIR}/cmake/rootnet)
set(pkgconfig_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)

# Programs that were written for an earlier version still build. CHANGELOG.md has the few exceptions.
write_basic_package_version_file(rootnet-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

# The pkg-config file finds the headers from its own place, so that the tree can move.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/rootnet.pc.in rootnet.pc @ONLY)

install(TARGETS rootnet EXPORT rootnet-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/rootnet TYPE INCLUDE COMPONENT rootnet_library)
install(EXPORT rootnet-targets NAMESPACE rootnet:: DESTINATION ${config_dir} COMPONENT rootnet_library)
install(FILES cmake/rootnet-config.cmake cmake/rootnet-compiled.cmake ${PROJECT_BINARY_DIR}/rootnet-config-version.cmake
        DESTINATION ${config_dir} COMPONENT rootnet_library)
install(DIRECTORY cmake/src DESTINATION ${config_dir} COMPONENT rootnet_library)
install(FILES ${PROJECT_BINARY_DIR}/rootnet.pc DESTINATION ${pkgconfig_dir} COMPONENT rootnet_library)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/rootnet COMPONENT rootnet_library)

# `cpack` makes rootnet-<version>.tar.gz: the library without the programs, which are platform-bound.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME rootnet-${PROJECT_VERSION})
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};rootnet;rootnet_library;/")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/examples/python/build/" "/\\.[a-z_]*cache/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
