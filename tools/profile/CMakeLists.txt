find_package(PkgConfig REQUIRED)
pkg_check_modules(UCLANG_ELFUTILS REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)

add_library(uclang-profile STATIC command.c demangle.cpp image.c profile.c sampler.c shares.c)
target_link_libraries(uclang-profile PUBLIC uclang-records PRIVATE uclang::llvm
                      PkgConfig::UCLANG_ELFUTILS m)
