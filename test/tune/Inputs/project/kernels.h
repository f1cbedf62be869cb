enum { TRIPS = 240 };

void step(int);
void alpha(void), beta(void), delta(void);
