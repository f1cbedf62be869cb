# Runs at installation: links LLVM's archiver into bin, where CMake looks for it. In /usr those
# names belong to the system's own llvm package, and a file that is already there is left alone.
if(NOT CMAKE_INSTALL_PREFIX MATCHES "^/?$|/usr/?$")
  foreach(tool llvm-ar llvm-ranlib)
    set(link "${CMAKE_INSTALL_PREFIX}/bin/${tool}")
    if(NOT EXISTS "$ENV{DESTDIR}${link}" AND NOT IS_SYMLINK "$ENV{DESTDIR}${link}")
      file(CREATE_LINK ../lib/uclang/bin/${tool} "$ENV{DESTDIR}${link}" SYMBOLIC)
      list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${link}")
    endif()
  endforeach()
endif()
