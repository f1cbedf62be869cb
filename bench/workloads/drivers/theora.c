/* Theora: encodes video, and decodes each packet. */
#include "workload.h"
#include <theora/theoradec.h>
#include <theora/theoraenc.h>

static th_dec_ctx *decoder_for(th_enc_ctx *encoder) {
  th_info info;
  th_comment ours, theirs;
  th_setup_info *setup = NULL;
  ogg_packet packet;
  th_info_init(&info);
  th_comment_init(&ours);
  th_comment_init(&theirs);
  while (th_encode_flushheader(encoder, &ours, &packet) > 0)
    REQUIRE(th_decode_headerin(&info, &theirs, &setup, &packet) > 0);
  return th_decode_alloc(&info, setup);
}

void workload(void) {
  unsigned char *pixels = read_input("video.yuv", NULL);
  th_info info;
  th_info_init(&info);
  info.frame_width = info.pic_width = VIDEO_WIDTH;
  info.frame_height = info.pic_height = VIDEO_HEIGHT;
  info.fps_numerator = 30;
  info.fps_denominator = 1;
  info.quality = 40;
  th_enc_ctx *encoder = th_encode_alloc(&info);
  th_dec_ctx *decoder = decoder_for(encoder);
  REQUIRE(decoder);
  for (int frame = 0; frame < 4; frame++) {
    th_ycbcr_buffer planes;
    ogg_packet packet;
    for (int p = 0; p < 3; p++) {
      int width = VIDEO_WIDTH >> (p > 0), height = VIDEO_HEIGHT >> (p > 0);
      planes[p] = (th_img_plane){width, height, width, pixels};
      pixels += width * height;
    }
    REQUIRE(th_encode_ycbcr_in(encoder, planes) == 0);
    REQUIRE(th_encode_packetout(encoder, 0, &packet) > 0);
    add_to_checksum(packet.packet, packet.bytes);
    REQUIRE(th_decode_packetin(decoder, &packet, NULL) >= 0);
    REQUIRE(th_decode_ycbcr_out(decoder, planes) == 0);
    for (int p = 0; p < 3; p++)
      for (int y = 0; y < planes[p].height; y++)
        add_to_checksum(planes[p].data + y * planes[p].stride, planes[p].width);
  }
}
