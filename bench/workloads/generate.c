/* Writes the inputs that workload.h describes into the working directory, from a seed.
 *
 * Codecs take other paths on noise or silence than on what people feed them. So the music has notes
 * with overtones, the speech has pitch, formants and pauses, and the pictures have texture at all
 * scales, edges and motion. */
#include "workload.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t seed;

/* A number in [0, 1) that depends only on the seed and the arguments. */
static double hash(uint32_t a, uint32_t b) {
  uint64_t x = ((uint64_t)a << 32 | b) + seed * 0x632be59bd9b4e019U;
  for (int round = 0; round < 3; round++)
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15U;
  return (double)(x >> 11) * 0x1p-53;
}

static FILE *create(const char *name) {
  FILE *file = fopen(name, "wb");
  if (!file) {
    perror(name);
    exit(1);
  }
  return file;
}

static void finish(FILE *file) {
  if (ferror(file) || fclose(file) != 0) {
    perror("generate");
    exit(1);
  }
}

static void put_sample(FILE *file, double value) {
  int16_t sample = (int16_t)(32767 * fmax(-1, fmin(1, value)));
  fwrite(&sample, sizeof sample, 1, file);
}

static void put_pixel(FILE *file, double value) {
  putc((int)(255 * fmax(0, fmin(1, value))), file);
}

/* Plucked notes. Lower voices change less often. */
static double voice_sample(int voice, int i) {
  int length = MUSIC_RATE >> voice, note = i / length;
  double t = (double)(i % length) / MUSIC_RATE;
  double pitch = 65.4 * exp2(voice + floor(12 * hash(voice, note)) / 12);
  double first = sin(2 * M_PI * pitch * t), twice_cosine = 2 * cos(2 * M_PI * pitch * t);
  double sum = 0, overtone = first, below = 0, decay = exp(-1.5 * t), gain = exp(-3 * t);
  for (int k = 1; k <= 12; k++, gain *= decay) {
    sum += gain * overtone / k;
    double above = twice_cosine * overtone - below;
    below = overtone;
    overtone = above;
  }
  return sum * fmin(1, 300 * t) * fmin(1, (length - i % length) / 200.0);
}

static void write_music(void) {
  FILE *file = create("music.pcm");
  for (int i = 0; i < AUDIO_SECONDS * MUSIC_RATE; i++) {
    double drum = 0.1 * exp(-(i % (MUSIC_RATE / 2)) / 1500.0) * (hash(10, i) - 0.5);
    double left = drum, right = drum;
    for (int voice = 0; voice < 4; voice++) {
      double sample = 0.15 * voice_sample(voice, i), pan = 0.2 + 0.6 * hash(11, voice);
      left += pan * sample;
      right += (1 - pan) * sample;
    }
    put_sample(file, left + 0.001 * (hash(12, i) - 0.5));
    put_sample(file, right + 0.001 * (hash(13, i) - 0.5));
  }
  finish(file);
}

/* Pulses or noise through three resonators, which move with each syllable. */
static void write_speech(const char *name, int rate) {
  FILE *file = create(name);
  double phase = 0, past[3][2] = {{0}};
  for (int i = 0, length = rate / 5; i < AUDIO_SECONDS * rate; i++) {
    int syllable = i / length;
    double progress = (double)(i % length) / length, kind = hash(20, syllable);
    phase += (100 + 90 * hash(21, syllable)) * (1.1 - 0.2 * progress) / rate;
    double noise = hash(22, i) - 0.5, pulse = floor(phase);
    phase -= pulse;
    double source = kind < 0.12 ? 0 : kind < 0.3 ? 0.15 * noise : pulse + 0.02 * noise;
    double sum = 0, radius = exp(-M_PI * 110 / rate);
    for (int k = 0; k < 3; k++) {
      double angle = 2 * M_PI * (300 + 850 * k + 550 * hash(23 + k, syllable)) / rate;
      double y = source * sin(angle) + radius * (2 * cos(angle) * past[k][0] - radius * past[k][1]);
      past[k][1] = past[k][0];
      past[k][0] = y;
      sum += y / (1 << k);
    }
    put_sample(file, 0.25 * sum * sin(M_PI * progress) + 0.002 * noise);
  }
  finish(file);
}

static double smooth_noise(int layer, double x, double y) {
  int column = (int)floor(x), row = (int)floor(y) + (layer << 16);
  double u = x - floor(x), v = y - floor(y);
  return (1 - v) * ((1 - u) * hash(column, row) + u * hash(column + 1, row)) +
         v * ((1 - u) * hash(column, row + 1) + u * hash(column + 1, row + 1));
}

/* A landscape that pans, with patches in front of it that move another way. */
static double scene(int channel, double x, double y, int frame) {
  int in_front = smooth_noise(30, (x - 2.3 * frame) / 70, (y + 0.6 * frame) / 70) > 0.62;
  x += in_front ? -2.3 * frame : 0.8 * frame;
  y += in_front ? 0.6 * frame : 0.3 * frame;
  double value = 0.3 * smooth_noise(31 + channel + 3 * in_front, x / 90, y / 90);
  double roughness = smooth_noise(40, x / 120, y / 120);
  for (int size = 2; size <= 32; size *= 2)
    value += 0.08 * roughness * sqrt(size) * (smooth_noise(41 + size, x / size, y / size) - 0.5);
  return value + (in_front ? 0.45 : 0.25);
}

static double grain(void) {
  static uint32_t count;
  return 0.012 * (hash(50, count++) - 0.5);
}

static void write_photo(void) {
  FILE *file = create("photo.rgb");
  for (int y = 0; y < PHOTO_HEIGHT; y++)
    for (int x = 0; x < PHOTO_WIDTH; x++)
      for (int channel = 0; channel < 3; channel++)
        put_pixel(file, scene(channel, x, y, 0) + grain());
  finish(file);
}

static void write_video(void) {
  FILE *file = create("video.yuv");
  for (int frame = 0; frame < VIDEO_FRAMES; frame++)
    for (int plane = 0; plane < 3; plane++)
      for (int y = 0, step = plane ? 2 : 1; y < VIDEO_HEIGHT; y += step)
        for (int x = 0; x < VIDEO_WIDTH; x += step) {
          double value = scene(plane, x, y, frame);
          put_pixel(file, plane ? 0.35 + 0.3 * value : value + grain());
        }
  finish(file);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: generate SEED\n", stderr);
    return 2;
  }
  seed = strtoul(argv[1], NULL, 10);
  write_music();
  write_speech("speech.pcm", SPEECH_RATE);
  write_speech("telephone.pcm", TELEPHONE_RATE);
  write_photo();
  write_video();
  return 0;
}
