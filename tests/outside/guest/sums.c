/* Built for the console and for the host. Both must get the same results. */
typedef unsigned int u32;
typedef unsigned long long u64;

#define COUNT 8
u32 results[COUNT];
volatile u32 done;

struct __attribute__((packed)) record { char tag; u32 value; short small; };
static struct record records[50];
static unsigned char composite[20000];
static int numbers[500];
static u32 seed = 12345;

static u32 next(void) { return seed = seed * 1664525u + 1013904223u; }

static void sort(int *list, int length) {
  if (length < 2) return;
  int pivot = list[length / 2], i = 0, j = length - 1;
  for (;; i++, j--) {
    while (list[i] < pivot) i++;
    while (list[j] > pivot) j--;
    if (i >= j) break;
    int kept = list[i];
    list[i] = list[j];
    list[j] = kept;
  }
  sort(list, i);
  sort(list + i, length - i);
}

static u32 ackermann(u32 m, u32 n) { return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1); }

static u32 interpret(u32 value, u32 code) {
  switch (code >> 29) {
    case 0: return value + (signed char)code;
    case 1: return value ^ (short)code;
    case 2: return value << (code & 31) | 1;
    case 3: return (int)value >> (code & 31) ^ code;
    case 4: return ~(value | code);
    case 5: return value - (unsigned short)code;
    case 6: return value * 31 + ((int)value < (int)code);
    default: return value + (value < code);
  }
}

static void compute(void) {
  for (int n = 2; n < 20000; n++) {
    if (composite[n]) continue;
    results[0] += n;
    for (int multiple = 2 * n; multiple < 20000; multiple += n) composite[multiple] = 1;
  }
  for (int i = 0; i < 500; i++) numbers[i] = next();
  sort(numbers, 500);
  for (int i = 0; i < 500; i++) {
    int divisor = (int)next() >> 20 | 1;
    results[1] = results[1] * 33 + numbers[i];
    results[2] += (u32)(numbers[i] / divisor) ^ numbers[i] % divisor ^ next() % (u32)(i + 1);
    results[3] += (u64)next() * (u32)numbers[i] >> 32;
    results[4] += (u64)((long long)numbers[i] * divisor) >> 29;
    results[5] = interpret(results[5], next());
  }
  for (int i = 0; i < 50; i++) records[i].value = next(), records[i].small = next() >> 9;
  for (volatile struct record *one = records; one < records + 50; one++) results[6] += one->value * one->small;
  results[7] = ackermann(2, 300);
}

#ifdef __mips__
void _start(void) {
  compute();
  done = 1;
  for (;;) {}
}
#else
#include <stdio.h>
int main(void) {
  compute();
  for (int i = 0; i < COUNT; i++) printf("%d\n", (int)results[i]);
}
#endif
