# The front-end plugin. It needs the pass plugin, which lies beside it. clang's own symbols
# come from the clang that loads it: a second copy of that library would crash a wrong one.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(uclang-clang MODULE ${sources})
target_compile_definitions(uclang-clang PRIVATE UCLANG_USES_CLANG)
target_link_libraries(uclang-clang PRIVATE uclang-llvm uclang-policy-lib uclang::llvm)
set_target_properties(uclang-clang PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)
