# The parts of the page become the initializers of C strings.
foreach(part page.html page.css page.js)
  file(READ ${part} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}00")
  file(CONFIGURE OUTPUT ${part}.inc CONTENT "${bytes}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
endforeach()

add_executable(uclang-report main.c diff.c excerpts.c findings.c heat.c json.c page.c rule.c
               saved.c source.c summary.c)
target_include_directories(uclang-report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(uclang-report PRIVATE uclang-profile m)
