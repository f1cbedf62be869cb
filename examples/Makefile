# An ordinary Makefile: nothing in it knows about uclang. Try `CC=uclang make`.
CFLAGS ?= -O2
OBJECTS = main.o holes.o

inspect: $(OBJECTS)
	$(CC) $(LDFLAGS) -o $@ $(OBJECTS)

$(OBJECTS): holes.h

clean:
	rm -f inspect $(OBJECTS)

.PHONY: clean
