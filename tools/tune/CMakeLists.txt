file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(uclang-tune ${sources})
target_link_libraries(uclang-tune PRIVATE uclang-profile uclang::llvm m)
