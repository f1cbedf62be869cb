AM_CPPFLAGS = -I$(srcdir)/include
bin_PROGRAMS = program
program_SOURCES = src/main.c src/work.c
