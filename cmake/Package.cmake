# `cmake --install`, and the packages that CPack makes of the same files.
include(GNUInstallDirs)
install(TARGETS hetool)

set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compute on encrypted tables through files")
set(CPACK_PACKAGE_DESCRIPTION
    "hetool runs programs, netlists and statistics on homomorphically encrypted
tables, under FV, BGV or CKKS. It chooses the parameters itself, and
estimates the security of lattice parameters.")
set(CPACK_PACKAGE_CONTACT "The hetool authors" CACHE STRING "The maintainer that the Debian package names")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER hetool-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianConventions.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "jq, yosys")
# Folders get the same mode whatever the umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
include(CPack)
