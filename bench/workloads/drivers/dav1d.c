/* dav1d: decodes an AV1 stream in one thread. */
#include "workload.h"
#include <dav1d/dav1d.h>

static void add_picture(Dav1dPicture *picture) {
  for (int plane = 0; plane < 3; plane++) {
    int chroma = plane > 0;
    for (int y = 0; y < picture->p.h >> chroma; y++)
      add_to_checksum((char *)picture->data[plane] + y * picture->stride[chroma],
                      picture->p.w >> chroma);
  }
  dav1d_picture_unref(picture);
}

static void keep_data(const uint8_t *data, void *context) {}

void workload(void) {
  size_t size;
  const uint8_t *stream = read_input("video.obu", &size);
  Dav1dSettings settings;
  dav1d_default_settings(&settings);
  settings.n_threads = 1;
  Dav1dContext *decoder;
  Dav1dData data;
  REQUIRE(dav1d_open(&decoder, &settings) == 0);
  REQUIRE(dav1d_data_wrap(&data, stream, size, keep_data, NULL) == 0);
  REQUIRE(dav1d_send_data(decoder, &data) == 0);
  for (int frame = 0; frame < VIDEO_FRAMES; frame++) {
    Dav1dPicture picture = {0};
    REQUIRE(dav1d_get_picture(decoder, &picture) == 0);
    add_picture(&picture);
  }
}
