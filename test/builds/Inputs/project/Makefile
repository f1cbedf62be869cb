CPPFLAGS = -Iinclude -MMD

program: src/main.o src/work.o
	$(CC) $(CFLAGS) $^ -o $@

-include src/*.d
