project('program', 'c')
include = include_directories('include')
work = static_library('work', 'src/work.c', include_directories: include)
executable('program', 'src/main.c', include_directories: include, link_with: work)
