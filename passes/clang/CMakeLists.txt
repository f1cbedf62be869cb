# The front-end plugin. It needs the pass plugin, which lies beside it.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(uclang-clang MODULE ${sources})
target_link_libraries(uclang-clang PRIVATE uclang-llvm uclang-policy-lib uclang::clang)
target_link_options(uclang-clang PRIVATE LINKER:-z,defs)
set_target_properties(uclang-clang PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)
