# Lists the options of clang's driver that take their values from the next arguments, from clang's
# own table, as initializers {spelling, number of values, whether text is joined to the spelling}.
function(list_options_with_values output)
  ask_llvm_config(includedir --includedir)
  find_file(UCLANG_OPTIONS_TABLE Options.inc PATHS ${includedir}/clang/Options
            ${includedir}/clang/Driver NO_DEFAULT_PATH REQUIRED)
  file(READ ${UCLANG_OPTIONS_TABLE} table)
  set(field "[^,\n]+, ")
  set(spelling "[ \"](-[^ \",\n]+)[ */\"]+, ")
  set(pattern "${spelling}${field}([A-Za-z]*Separate|MultiArg), ${field}${field}${field}${field}")
  string(APPEND pattern "DefaultVis[^,\n]*, ([0-9]+)")
  string(REGEX MATCHALL "${pattern}" options "${table}")
  if(NOT options)
    message(FATAL_ERROR "found no options in ${UCLANG_OPTIONS_TABLE}")
  endif()
  foreach(option IN LISTS options)
    string(REGEX MATCH "${pattern}" option "${option}")
    if(CMAKE_MATCH_2 STREQUAL "MultiArg")
      string(APPEND rows "{\"${CMAKE_MATCH_1}\", ${CMAKE_MATCH_3}, false},\n")
    elseif(CMAKE_MATCH_2 STREQUAL "JoinedAndSeparate")
      string(APPEND rows "{\"${CMAKE_MATCH_1}\", 1, true},\n")
    else()
      string(APPEND rows "{\"${CMAKE_MATCH_1}\", 1, false},\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${rows}" @ONLY)
endfunction()

list_options_with_values(${CMAKE_CURRENT_BINARY_DIR}/options-with-values.inc)

# The tools handle compile commands too.
add_library(uclang-driver-lib STATIC options.c response.c support.c)
target_include_directories(uclang-driver-lib PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

function(add_driver target clang_directory)
  set(sources main.c build_tools.c compiler.c tuning.c)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE uclang-driver-lib)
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
configure_file(ccache-marker.txt ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ccache-marker.txt COPYONLY)

# As with clang, the name selects the language. CMake looks for the archiver that understands a
# compiler's LTO objects beside that compiler, and would otherwise settle for any version's.
set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(MAKE_DIRECTORY ${bin})
file(CREATE_LINK uclang ${bin}/uclang++ SYMBOLIC)
foreach(tool llvm-ar llvm-ranlib)
  file(CREATE_LINK ${UCLANG_LLVM_BINDIR}/${tool} ${bin}/${tool} SYMBOLIC)
endforeach()
