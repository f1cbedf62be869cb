/* Optical inspection of circuit boards. */
#ifndef HOLES_H
#define HOLES_H

#include <stdint.h>

enum { PATTERN_SIDE = 11 };

/* The number of drill holes in a grey-scale image. */
int count_holes(const uint8_t *image, int width, int height);

#endif
