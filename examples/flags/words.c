/* Counts the words of its input, and prints the most frequent. The manual tunes gcc's flags for its size. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 4096, LONGEST = 64, SHOWN = 10 };

struct entry {
    struct entry *next;
    long count;
    char word[LONGEST];
};

static struct entry *table[BUCKETS];

static unsigned hash(const char *word) {
    unsigned sum = 0;
    while (*word)
        sum = 31 * sum + (unsigned char)*word++;
    return sum % BUCKETS;
}

struct entry *find(const char *word) {
    struct entry **place = &table[hash(word)];
    while (*place && strcmp((*place)->word, word) != 0)
        place = &(*place)->next;
    if (!*place) {
        *place = calloc(1, sizeof **place);
        if (!*place)
            exit(1);
        strcpy((*place)->word, word);
    }
    return *place;
}

int read_word(char *word) {
    int length = 0, c;
    while ((c = getchar()) != EOF && (isalpha(c) || length == 0))
        if (isalpha(c) && length < LONGEST - 1)
            word[length++] = (char)tolower(c);
    word[length] = '\0';
    return length;
}

void rank(struct entry **top, struct entry *entry) {
    for (int i = 0; i < SHOWN && entry; i++)
        if (!top[i] || top[i]->count < entry->count) {
            struct entry *displaced = top[i];
            top[i] = entry;
            entry = displaced;
        }
}

int main(void) {
    char word[LONGEST];
    struct entry *top[SHOWN] = {0};
    while (read_word(word))
        find(word)->count++;
    for (int i = 0; i < BUCKETS; i++)
        for (struct entry *entry = table[i]; entry; entry = entry->next)
            rank(top, entry);
    for (int i = 0; i < SHOWN && top[i]; i++)
        printf("%7ld %s\n", top[i]->count, top[i]->word);
    return 0;
}
