/* aubio: the pitch, onsets, beats and cepstral coefficients of music. */
#include "workload.h"
#include <aubio.h>

enum { WINDOW = 1024, HOP = 512, COEFFICIENTS = 13 };

static void add_vector(const fvec_t *v) { add_to_checksum(v->data, sizeof *v->data * v->length); }

void workload(void) {
  const int16_t *samples = read_input("music.pcm", NULL);
  aubio_pitch_t *pitch = new_aubio_pitch("yin", WINDOW, HOP, MUSIC_RATE);
  aubio_onset_t *onset = new_aubio_onset("default", WINDOW, HOP, MUSIC_RATE);
  aubio_tempo_t *tempo = new_aubio_tempo("default", WINDOW, HOP, MUSIC_RATE);
  aubio_pvoc_t *vocoder = new_aubio_pvoc(WINDOW, HOP);
  aubio_mfcc_t *mfcc = new_aubio_mfcc(WINDOW, 40, COEFFICIENTS, MUSIC_RATE);
  REQUIRE(pitch && onset && tempo && vocoder && mfcc);
  fvec_t *in = new_fvec(HOP), *out = new_fvec(2), *cepstrum = new_fvec(COEFFICIENTS);
  cvec_t *spectrum = new_cvec(WINDOW);
  for (int hop = 0; hop < 300; hop++) {
    for (int i = 0; i < HOP; i++, samples += 2)
      in->data[i] = *samples / 32768.0F;
    aubio_pitch_do(pitch, in, out);
    add_vector(out);
    aubio_onset_do(onset, in, out);
    add_vector(out);
    aubio_tempo_do(tempo, in, out);
    add_vector(out);
    aubio_pvoc_do(vocoder, in, spectrum);
    aubio_mfcc_do(mfcc, spectrum, cepstrum);
    add_vector(cepstrum);
  }
}
