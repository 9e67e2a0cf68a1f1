// Stresses reading and writing single characters, and sorting strings: a console suggests what the player meant.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 1500, QUERIES = 700, SYLLABLE_COUNT = 11, LONGEST = 24 };
static const char *const SYLLABLES[SYLLABLE_COUNT] = {"ka",  "Ro",  "min", "El", "thor", "u",
                                                      "Sha", "dow", "fi",  "re", "on"};

typedef struct {
    char text[LONGEST];
    int length;
} Word;

static int seed = 7;

static int next_random(int limit) {
    seed = (seed * 1103 + 12345) % 1000003;
    return seed % limit;
}

static Word invent_lowered(void) {
    Word word = {"", 0};
    for (int count = 2 + next_random(4); count > 0; count--)
        for (const char *c = SYLLABLES[next_random(SYLLABLE_COUNT)]; *c; c++)
            word.text[word.length++] = (char)(*c >= 'A' && *c <= 'Z' ? *c + 32 : *c);
    return word;
}

static int least(int a, int b) { return a < b ? a : b; }

static int edit_distance(const Word *a, const Word *b) {
    int row[LONGEST] = {0};
    for (int j = 0; j <= b->length; j++) row[j] = j;
    for (int i = 0; i < a->length; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < b->length; j++) {
            const int replaced = diagonal + (a->text[i] != b->text[j]);
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(diagonal, row[j]) + 1);
        }
    }
    return row[b->length];
}

static int by_text(const void *a, const void *b) { return strcmp(((const Word *)a)->text, ((const Word *)b)->text); }

int main(void) {
    static Word words[WORDS];
    for (int i = 0; i < WORDS; i++) words[i] = invent_lowered();
    qsort(words, WORDS, sizeof *words, by_text);
    int checksum = 0;
    const Word *suggestion = words;
    for (int query = 0; query < QUERIES; query++) {
        const Word typed = invent_lowered();
        int best = 1000;
        for (int i = 0; i < WORDS; i++) {
            const int distance = edit_distance(&typed, &words[i]);
            if (distance >= best) continue;
            best = distance;
            suggestion = &words[i];
        }
        checksum = (checksum * 31 + best * 100 + suggestion->length) % 1000003;
    }
    printf("spelling %s %d\n", suggestion->text, checksum);
}
