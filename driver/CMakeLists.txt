function(add_driver target clang_directory)
  set(sources main.c build_tools.c caches.c compiler.c invocation.c process.c tuning.c tuning_cache.c)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE uclang-common)
  target_compile_definitions(${target} PRIVATE UCLANG_LLVM_BINDIR="${clang_directory}"
                             UCLANG_CLANG_SONAME="${UCLANG_CLANG_SONAME}")
endfunction()

add_driver(uclang ${UCLANG_LLVM_BINDIR})
# Compiler caches tell an upgrade by the driver's time stamp.
foreach(plugin uclang-clang uclang-llvm uclang-polly)
  if(TARGET ${plugin})
    add_dependencies(uclang ${plugin})
    set_property(TARGET uclang APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:${plugin}>)
  endif()
endforeach()

# As with clang, the name selects the language. CMake looks for the archiver that understands a
# compiler's LTO objects beside that compiler, and would otherwise settle for any version's.
set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(MAKE_DIRECTORY ${bin})
file(CREATE_LINK uclang ${bin}/uclang++ SYMBOLIC)
foreach(tool llvm-ar llvm-ranlib)
  file(CREATE_LINK ${UCLANG_LLVM_BINDIR}/${tool} ${bin}/${tool} SYMBOLIC)
endforeach()
