/* FANN: trains a network to predict a patch's mean colour from its greys, then runs it. */
#include "workload.h"
#include <floatfann.h>

enum { SIDE = 8, INPUTS = SIDE * SIDE, OUTPUTS = 3, PATCHES = 1000 };

static void load_patch(unsigned index, unsigned inputs, unsigned outputs, float *in, float *out) {
  static const unsigned char *photo;
  if (!photo)
    photo = read_input("photo.rgb", NULL);
  const unsigned char *corner = photo + 3 * (index * PHOTO_WIDTH + index * 37 % 1500);
  for (int c = 0; c < OUTPUTS; c++)
    out[c] = 0;
  for (int i = 0; i < INPUTS; i++) {
    const unsigned char *pixel = corner + 3 * (i / SIDE * PHOTO_WIDTH + i % SIDE);
    in[i] = (pixel[0] + pixel[1] + pixel[2]) / 384.0F - 1;
    for (int c = 0; c < OUTPUTS; c++)
      out[c] += pixel[c] / (255.0F * INPUTS);
  }
}

void workload(void) {
  struct fann *network = fann_create_standard(4, INPUTS, 48, 24, OUTPUTS);
  struct fann_train_data *data =
      fann_create_train_from_callback(PATCHES, INPUTS, OUTPUTS, load_patch);
  srand(1); /* Creating a network seeds the generator from the system. */
  fann_randomize_weights(network, -0.3F, 0.3F);
  fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
  for (int epoch = 0; epoch < 12; epoch++) {
    fann_set_training_algorithm(network, epoch < 4 ? FANN_TRAIN_INCREMENTAL : FANN_TRAIN_RPROP);
    fann_train_epoch(network, data);
    for (int i = 0; i < PATCHES; i++)
      add_to_checksum(fann_run(network, data->input[i]), sizeof(float) * OUTPUTS);
  }
}
