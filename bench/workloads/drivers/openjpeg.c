/* OpenJPEG: encodes and decodes part of a photograph, without loss and with it. */
#include "workload.h"
#include <openjpeg.h>
#include <string.h>

enum { WIDTH = 384, HEIGHT = 256 };

static struct {
  unsigned char bytes[6 * WIDTH * HEIGHT];
  size_t written, read;
} file;

static OPJ_SIZE_T write_bytes(void *bytes, OPJ_SIZE_T size, void *context) {
  REQUIRE(size <= sizeof file.bytes - file.written);
  memcpy(file.bytes + file.written, bytes, size);
  file.written += size;
  return size;
}

static OPJ_SIZE_T read_bytes(void *bytes, OPJ_SIZE_T size, void *context) {
  if (size > file.written - file.read)
    size = file.written - file.read;
  memcpy(bytes, file.bytes + file.read, size);
  file.read += size;
  return size ? size : (OPJ_SIZE_T)-1;
}

static opj_image_t *crop(const unsigned char *photo) {
  opj_image_cmptparm_t plane = {.dx = 1, .dy = 1, .w = WIDTH, .h = HEIGHT, .prec = 8};
  opj_image_t *image =
      opj_image_create(3, (opj_image_cmptparm_t[]){plane, plane, plane}, OPJ_CLRSPC_SRGB);
  image->x1 = WIDTH;
  image->y1 = HEIGHT;
  for (int c = 0; c < 3; c++)
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++)
        image->comps[c].data[y * WIDTH + x] = photo[3 * (y * PHOTO_WIDTH + x) + c];
  return image;
}

static void encode(opj_image_t *image, float compression) {
  opj_cparameters_t parameters;
  opj_set_default_encoder_parameters(&parameters);
  parameters.irreversible = compression > 0;
  parameters.tcp_mct = 1;
  parameters.tcp_numlayers = 1;
  parameters.tcp_rates[0] = compression;
  parameters.cp_disto_alloc = 1;
  opj_codec_t *codec = opj_create_compress(OPJ_CODEC_J2K);
  opj_stream_t *stream = opj_stream_default_create(OPJ_FALSE);
  opj_stream_set_write_function(stream, write_bytes);
  file.written = file.read = 0;
  REQUIRE(opj_setup_encoder(codec, &parameters, image) && opj_start_compress(codec, image, stream));
  REQUIRE(opj_encode(codec, stream) && opj_end_compress(codec, stream));
  add_to_checksum(file.bytes, file.written);
}

static void decode(void) {
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_codec_t *codec = opj_create_decompress(OPJ_CODEC_J2K);
  opj_stream_t *stream = opj_stream_default_create(OPJ_TRUE);
  opj_stream_set_read_function(stream, read_bytes);
  opj_stream_set_user_data_length(stream, file.written);
  opj_image_t *image;
  REQUIRE(opj_setup_decoder(codec, &parameters) && opj_read_header(stream, codec, &image));
  REQUIRE(opj_decode(codec, stream, image));
  for (int c = 0; c < 3; c++)
    add_to_checksum(image->comps[c].data, sizeof(OPJ_INT32) * WIDTH * HEIGHT);
}

void workload(void) {
  const unsigned char *photo = read_input("photo.rgb", NULL);
  encode(crop(photo), 0);
  decode();
  encode(crop(photo), 20);
  decode();
}
