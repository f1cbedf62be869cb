/* Draws a noisy photograph of a drilled board, counts its holes, and times that. */
#include "holes.h"
#include <stdio.h>
#include <time.h>

enum { WIDTH = 640, HEIGHT = 480, PITCH = 20, COPPER = 200, FRAMES = 10 };

static uint8_t image[HEIGHT * WIDTH];

/* Returns the number of holes drilled. */
static int draw_board(void) {
  uint32_t noise = 1;
  for (int i = 0; i < HEIGHT * WIDTH; i++) {
    noise = noise * 1664525 + 1013904223;
    image[i] = COPPER + (noise >> 28);
  }
  int drilled = 0;
  for (int y = PITCH; y < HEIGHT; y += PITCH)
    for (int x = PITCH; x < WIDTH; x += PITCH) {
      uint8_t *centre = &image[y * WIDTH + x];
      centre[0] = centre[-1] = centre[1] = centre[-WIDTH] = centre[WIDTH] = 0;
      drilled++;
    }
  return drilled;
}

int main(void) {
  int drilled = draw_board(), found = 0;
  clock_t start = clock();
  for (int frame = 0; frame < FRAMES; frame++)
    found = count_holes(image, WIDTH, HEIGHT);
  double milliseconds = 1000.0 * (clock() - start) / CLOCKS_PER_SEC / FRAMES;
  printf("found %d of %d holes; %.3f ms per image\n", found, drilled, milliseconds);
  return found != drilled;
}
