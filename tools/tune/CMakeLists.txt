find_package(PkgConfig REQUIRED)
pkg_check_modules(UCLANG_TUNE REQUIRED IMPORTED_TARGET libdw libelf libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(uclang-tune ${sources})
target_link_libraries(uclang-tune PRIVATE uclang-records uclang::llvm PkgConfig::UCLANG_TUNE m)
