/* libjpeg-turbo: compresses and decompresses a photograph, at four qualities. */
#include "workload.h"
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

static void compress(unsigned char *pixels, int quality, unsigned char **file,
                     unsigned long *size) {
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct state = {.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&state);
  jpeg_mem_dest(&state, file, size);
  state.image_width = PHOTO_WIDTH;
  state.image_height = PHOTO_HEIGHT;
  state.input_components = 3;
  state.in_color_space = JCS_RGB;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, quality, TRUE);
  jpeg_start_compress(&state, TRUE);
  for (int y = 0; y < PHOTO_HEIGHT; y++, pixels += 3 * PHOTO_WIDTH)
    jpeg_write_scanlines(&state, &pixels, 1);
  jpeg_finish_compress(&state);
  jpeg_destroy_compress(&state);
}

static void decompress(const unsigned char *file, unsigned long size) {
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct state = {.err = jpeg_std_error(&errors)};
  jpeg_create_decompress(&state);
  jpeg_mem_src(&state, file, size);
  jpeg_read_header(&state, TRUE);
  jpeg_start_decompress(&state);
  for (int y = 0; y < PHOTO_HEIGHT; y++) {
    unsigned char row[3 * PHOTO_WIDTH];
    REQUIRE(jpeg_read_scanlines(&state, (unsigned char *[]){row}, 1) == 1);
    add_to_checksum(row, sizeof row);
  }
  jpeg_finish_decompress(&state);
  jpeg_destroy_decompress(&state);
}

void workload(void) {
  unsigned char *pixels = read_input("photo.rgb", NULL);
  for (int quality = 50; quality <= 95; quality += 15) {
    unsigned char *file = NULL;
    unsigned long size = 0;
    compress(pixels, quality, &file, &size);
    add_to_checksum(file, size);
    decompress(file, size);
    free(file);
  }
}
