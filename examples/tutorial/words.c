// The slow program of docs/guide/tutorial.md.
#include <stdio.h>
#include <string.h>

static char book[200000];

void MakeText(char* text, size_t size, unsigned seed) {
  for (size_t i = 0; i + 1 < size; i++) {
    for (int round = 0; round < 100; round++) seed = seed * seed + 12345 + round + i;
    text[i] = "abcdefg "[seed >> 29];
  }
}

long CountWords(char* text) {
  long words = 0;
  for (size_t i = 0; i < strlen(text); i++) {
    if (text[i] != ' ') continue;
    text[i] = '\n';
    words++;
  }
  return words;
}

int main(void) {
  long words = 0;
  for (unsigned chapter = 0; chapter < 4; chapter++) {
    MakeText(book, sizeof book, chapter);
    words += CountWords(book);
  }
  printf("%ld words\n", words);
}
