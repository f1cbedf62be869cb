/* What a yardstick workload provides to workload.c, and what it gets from there. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

/* The inputs, as generate.c writes them. */
enum {
  MUSIC_RATE = 48000,   /* music.pcm: 16 bits, two interleaved channels */
  SPEECH_RATE = 16000,  /* speech.pcm: 16 bits, one channel */
  TELEPHONE_RATE = 8000 /* telephone.pcm: the same */
};
enum { AUDIO_SECONDS = 30 };
enum { PHOTO_WIDTH = 1536, PHOTO_HEIGHT = 1024 };                  /* photo.rgb: interleaved */
enum { VIDEO_WIDTH = 640, VIDEO_HEIGHT = 352, VIDEO_FRAMES = 30 }; /* video.yuv: planar 4:2:0 */

/* Drives the library, and passes all that it computes to add_to_checksum. */
void workload(void);

/* A whole file of the input directory. `size` may be null. */
void *read_input(const char *name, size_t *size);
void add_to_checksum(const void *data, size_t size);

/* Ends the program unless `condition` holds. */
#define REQUIRE(condition) require(!!(condition), #condition, __FILE__, __LINE__)
void require(int holds, const char *text, const char *file, int line);

#endif
