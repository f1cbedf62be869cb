# Builds all C code under ASan and UBSan, with assertions. The C++ bridge compiles as in any other
# build, so a compiler cache shares its objects. clang is not instrumented, and has to be started
# with UCLANG_SANITIZER_RUNTIME preloaded; the driver does that.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "UCLANG_SANITIZE needs clang as the compiler")
endif()
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                OUTPUT_VARIABLE UCLANG_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS ${UCLANG_SANITIZER_RUNTIME})
  message(FATAL_ERROR "${UCLANG_SANITIZER_RUNTIME} not found: install libclang-rt-dev")
endif()
cmake_path(GET UCLANG_SANITIZER_RUNTIME PARENT_PATH runtime_directory)

# Neither clang nor our short-lived programs free everything at exit; the unit tests of the ordinary
# build look for leaks. Aborting keeps a finding from passing for an expected error.
set(UCLANG_SANITIZER_OPTIONS detect_leaks=0:abort_on_error=1:verify_asan_link_order=0)

set(flags -fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g -UNDEBUG
    -DUCLANG_SANITIZER_RUNTIME="${UCLANG_SANITIZER_RUNTIME}"
    -DUCLANG_SANITIZER_OPTIONS="${UCLANG_SANITIZER_OPTIONS}")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${flags}>")
add_link_options(-fsanitize=address,undefined -shared-libsan LINKER:-rpath,${runtime_directory})
