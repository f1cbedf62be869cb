# The pass plugin. It refers to no symbol of clang's, so opt can load it too.
file(GLOB sources CONFIGURE_DEPENDS */*.c transform/*/*.c llvm/*.cpp)
list(FILTER sources EXCLUDE REGEX "/passes/(clang|polly)/[^/]*$")
add_library(uclang-llvm SHARED ${sources})
target_link_libraries(uclang-llvm PRIVATE uclang-policy-lib uclang::llvm m)
# Only functions are bound here: LLVM tells types apart by the addresses of variables in its headers.
target_link_options(uclang-llvm PRIVATE LINKER:-z,defs LINKER:-Bsymbolic-functions)
set_target_properties(uclang-llvm PROPERTIES PREFIX "" VISIBILITY_INLINES_HIDDEN ON)
