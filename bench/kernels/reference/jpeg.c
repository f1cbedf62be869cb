/* stb's JPEG encoder. */
#include "kernel.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

static void append(void *context, void *bytes, int size) {
  unsigned char **end = context;
  memcpy(*end, bytes, size);
  *end += size;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  unsigned char *end = out;
  stbi_write_jpg_to_func(append, &end, n, n, 3, bytes, 50);
}
