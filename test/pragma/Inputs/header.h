void emit(int);
enum { SIX = 6 };
#pragma uclang file peel(false)
static inline void in_header(int n) {
#pragma uclang loop count(SIX)
  while (n--)
    emit(n);
}
void external(int n) {
#pragma uclang loop count(SIX + 1)
  while (n--)
    emit(n);
}
#pragma uclang push threshold(SIX)
