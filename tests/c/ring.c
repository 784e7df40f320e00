/* A correct solution to the n-player sheet. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct player {
    pthread_t thread;
    int hand[4], *pile, size;
    FILE *log;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct player *players;
static int count, winner;

static int *read_deck(void) {
    char line[256];
    for (;; puts("That is not a valid game.")) {
        printf("Number of players: ");
        if (!fgets(line, sizeof line, stdin)) exit(1);
        if ((count = atoi(line)) < 1) continue;
        printf("Location of the pack: ");
        if (scanf("%255s%*c", line) != 1) exit(1);
        FILE *file = fopen(line, "r");
        if (!file) continue;
        int *deck = calloc(8 * count + 1, sizeof *deck), size = 0;
        while (size <= 8 * count && fscanf(file, "%d", &deck[size]) == 1 && deck[size] >= 0) size++;
        bool is_whole = feof(file) && size == 8 * count;
        fclose(file);
        if (is_whole) return deck;
    }
}

static void show(struct player *it, const char *words) {
    int *hand = it->hand, number = it - players + 1;
    fprintf(it->log, "player %d %s %d %d %d %d\n", number, words, hand[0], hand[1], hand[2], hand[3]);
}

static void claim(struct player *it) {
    int *hand = it->hand;
    if (hand[0] != hand[1] || hand[0] != hand[2] || hand[0] != hand[3]) return;
    pthread_mutex_lock(&lock);
    if (!winner) winner = it - players + 1;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static bool take_turn(struct player *it, int number) {
    struct player *right = &players[number % count];
    pthread_mutex_lock(&lock);
    while (!winner && it->size == 0) pthread_cond_wait(&changed, &lock);
    if (winner) return pthread_mutex_unlock(&lock), false;
    int drawn = it->pile[0], at = 0;
    it->size--;
    for (int i = 0; i < it->size; i++) it->pile[i] = it->pile[i + 1];
    while (it->hand[at] == number) at++;
    int discarded = right->pile[right->size++] = it->hand[at];
    for (; at < 3; at++) it->hand[at] = it->hand[at + 1];
    it->hand[3] = drawn;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    fprintf(it->log, "player %d draws a %d from deck %d\n", number, drawn, number);
    fprintf(it->log, "player %d discards a %d to deck %d\n", number, discarded, number % count + 1);
    show(it, "current hand is");
    return true;
}

static void *play(void *player) {
    do claim(player);
    while (take_turn(player, (struct player *)player - players + 1));
    return NULL;
}

static FILE *create(const char *kind, int number) {
    char name[40];
    snprintf(name, sizeof name, "%s%d_output.txt", kind, number);
    return fopen(name, "w");
}

static void report(struct player *it, int number) {
    const char *news = "player %d has informed player %d that player %d has won\n";
    fprintf(it->log, number == winner ? "player %d wins\n" : news, winner, number, winner);
    fprintf(it->log, "player %d exits\n", number);
    show(it, "final hand:");
    FILE *pile = create("deck", number);
    fprintf(pile, "deck%d contents:", number);
    for (int i = 0; i < it->size; i++) fprintf(pile, " %d", it->pile[i]);
    fputs("\n", pile);
    fclose(pile);
    fclose(it->log);
}

int main(void) {
    int *deck = read_deck();
    players = calloc(count, sizeof *players);
    for (int i = 0; i < count; i++) {
        struct player *it = &players[i];
        *it = (struct player){.pile = calloc(8 * count, sizeof(int)), .size = 4};
        for (int j = 0; j < 4; j++) {
            it->hand[j] = deck[j * count + i];
            it->pile[j] = deck[(4 + j) * count + i];
        }
        it->log = create("player", i + 1);
        show(it, "initial hand");
        claim(it);
    }
    for (int i = 0; i < count; i++) pthread_create(&players[i].thread, NULL, play, &players[i]);
    for (int i = 0; i < count; i++) pthread_join(players[i].thread, NULL);
    for (int i = 0; i < count; i++) report(&players[i], i + 1);
    printf("player %d wins\n", winner);
}
