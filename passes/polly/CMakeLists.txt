# The module that transforms loop nests. It alone refers to Polly, and the pass plugin loads it on
# first need, so everything else works with an LLVM that has no Polly.
ask_llvm_config(includedir --includedir)
find_path(UCLANG_POLLY_INCLUDE_DIR ScopBuilder.h PATHS ${includedir}/polly NO_DEFAULT_PATH)
if(NOT UCLANG_POLLY_INCLUDE_DIR)
  message(WARNING "Polly's headers not found (libpolly-${UCLANG_LLVM_MAJOR}-dev): "
                  "the loop-nest keys will be refused")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(uclang-polly MODULE ${sources})
target_include_directories(uclang-polly SYSTEM PRIVATE ${UCLANG_POLLY_INCLUDE_DIR})
target_compile_definitions(uclang-polly PRIVATE UCLANG_USES_POLLY)
target_link_libraries(uclang-polly PRIVATE uclang-llvm uclang-policy-lib uclang::llvm)
set_target_properties(uclang-polly PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                      CXX_VISIBILITY_PRESET hidden BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)
