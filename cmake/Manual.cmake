# The manual: man pages made from the Markdown in man/pages.txt, that Markdown itself, and shell completion.
include(GNUInstallDirs)

install(FILES completions/hetool.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME hetool)
# Debian's zsh looks for a package's completions in one folder, and for those under /usr/local in the other.
foreach(folder site-functions vendor-completions)
  install(FILES completions/hetool.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _hetool)
endforeach()
# As in the source tree, so that the links hold.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN run.sh
        PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

find_program(CMARK_GFM cmark-gfm)
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT CMARK_GFM OR NOT Python3_FOUND)
  message(NOTICE "The man pages are left out: making them needs cmark-gfm, and Python 3.10 or later.")
  return()
endif()

set(page_list ${PROJECT_SOURCE_DIR}/man/pages.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_list})
file(STRINGS ${page_list} page_lines REGEX "^[^#]")
set(man_pages "")
foreach(line IN LISTS page_lines)
  string(REGEX MATCH "^([^ ]+\\.([1-8])) +([^ ]+)" fields "${line}")
  set(folder ${PROJECT_BINARY_DIR}/man/man${CMAKE_MATCH_2})
  set(page ${folder}/${CMAKE_MATCH_1})
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${page}
    COMMAND Python3::Interpreter -B man/to_roff.py ${CMARK_GFM} ${PROJECT_VERSION} ${CMAKE_MATCH_1} ${page}
    DEPENDS ${CMAKE_MATCH_3} ${page_list} man/pages.py man/to_roff.py
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    VERBATIM)
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${CMAKE_MATCH_2})
  list(APPEND man_pages ${page})
endforeach()
add_custom_target(man_pages DEPENDS ${man_pages})
# So that whatever builds the tool can also install it.
add_dependencies(hetool man_pages)
