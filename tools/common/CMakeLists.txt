find_package(PkgConfig REQUIRED)
pkg_check_modules(UCLANG_TOOLS REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(uclang-tools-lib STATIC cli.c directory.c file.c list.c places.c)
target_link_libraries(uclang-tools-lib PUBLIC uclang-common uclang-policy-lib
                      PkgConfig::UCLANG_TOOLS)
