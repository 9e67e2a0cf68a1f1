// Stresses string concatenation, formatting, searching and splitting.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 320000, WIDTH = 32 };

static unsigned seed = 20240607;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

// A growable, always terminated string whose buffer is reused from line to line.
typedef struct {
    char *data;
    int length, capacity;
} Text;

static void append(Text *text, const char *data, int length) {
    if (!text->data || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 16;
        text->data = realloc(text->data, text->capacity);
    }
    memcpy(text->data + text->length, data, length);
    text->length += length;
    text->data[text->length] = 0;
}

static void append_string(Text *text, const char *string) { append(text, string, strlen(string)); }

static void append_number(Text *text, int value, int width) {
    char digits[16];
    int start = sizeof digits;
    do digits[--start] = '0' + value % 10;
    while ((value /= 10) > 0 || (int)sizeof digits - start < width);
    append(text, digits + start, sizeof digits - start);
}

static const char *speakers[] = {"Mira", "Old Tobben", "Captain Ashgrove", "Pell"};
static const char *places[] = {"the salt marsh", "Highwater", "the broken lighthouse", "Emberfall"};
static const char *templates[] = {
    "Welcome back, {name}! The road to {place} will cost you {gold} gold.",
    "I saw a dragon over {place} last night, and so did {name}.",
    "{gold} gold for that? Tell {name} that nobody in {place} is such a fool.",
    "Keep your voice down. There is a reward of {gold} gold on the dragon.",
    "Nothing ever happens here.",
};

static void expand(Text *result, const char *text, const char *name, const char *place, int gold) {
    for (const char *open; (open = strchr(text, '{'));) {
        const char *close = strchr(open, '}'), *key = open + 1;
        append(result, text, open - text);
        if (close - key == 4 && memcmp(key, "name", 4) == 0)
            append_string(result, name);
        else if (close - key == 5 && memcmp(key, "place", 5) == 0)
            append_string(result, place);
        else
            append_number(result, gold, 0);
        text = close + 1;
    }
    append_string(result, text);
}

static void wrap(Text *result, const char *text) {
    for (int column = -1;;) {
        const char *end = strchr(text, ' ');
        int size = end ? end - text : (int)strlen(text);
        if (column < 0) {
            column = size;
        } else if (column + 1 + size > WIDTH) {
            append_string(result, "\n");
            column = size;
        } else {
            append_string(result, " ");
            column += 1 + size;
        }
        append(result, text, size);
        if (!end) return;
        text = end + 1;
    }
}

int main(void) {
    Text line = {0}, page = {0};
    int checksum = 0, dragons = 0;
    for (int i = 0; i < LINES; i++) {
        int speaker = roll(4), listener = roll(4), place = roll(4), pick = roll(5), gold = roll(5000);
        line.length = page.length = 0;
        append_string(&line, "[");
        append_number(&line, i / 60 % 24, 2);
        append_string(&line, ":");
        append_number(&line, i % 60, 2);
        append_string(&line, "] ");
        append_string(&line, speakers[speaker]);
        append_string(&line, ": ");
        expand(&line, templates[pick], speakers[listener], places[place], gold);
        wrap(&page, line.data);
        if (strstr(page.data, "dragon")) dragons++;
        const char *found = strchr(page.data, '\n');
        int newline = found ? found - page.data : -1;
        checksum = (checksum * 31 + page.length + newline + page.data[i % page.length]) % 1000003;
    }
    free(line.data);
    free(page.data);
    printf("dialogue %d %d\n", checksum, dragons);
}
