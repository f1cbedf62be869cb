// 28 copies of a call gain nothing.
// RUN: uclang -O2 %x86 -c %s -o %t.o && %sizes %t.o reset_bank=41
void write_reg(int bank, int index, int value);
void reset_bank(int bank) {
  for (int i = 0; i < 28; i++) write_reg(bank, i, 0);
}
