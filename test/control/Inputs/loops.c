/* Each copy of a body is one call. COUNT: <emit> */
void emit(int);
int probe(int);

LOOP void fixed6(int n) {
  for (int i = 0; i < 6; i++)
    emit(i + n);
}

LOOP void fixed240(int n) {
  for (int i = 0; i < 240; i++)
    emit(i + n);
}

LOOP void variable(int n) {
  for (int i = 0; i < n; i++)
    emit(i);
}

LOOP void bounded(int n) {
  for (int i = 0; i < 12 && i < n; i++) {
    emit(i);
    if (probe(i))
      break;
  }
}

LOOP void peelable(int n) {
  for (int i = 0; i < n; i++) {
    if (i == 0)
      probe(0);
    emit(i);
  }
}

LOOP void nest3x4(int n) {
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 4; i++)
      emit(i + j * n);
}
