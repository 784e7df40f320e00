/* A correct bounded buffer, as a textbook has it. */
#include <assert.h>
#include <pthread.h>

enum { ROOM = 2, EACH = 5 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER, has_item = PTHREAD_COND_INITIALIZER;
static int slots[ROOM], first, size, total;

static void *produce(void *unused) {
    for (int item = 1; item <= EACH; item++) {
        pthread_mutex_lock(&lock);
        while (size == ROOM) pthread_cond_wait(&has_room, &lock);
        slots[(first + size++) % ROOM] = item;
        pthread_cond_signal(&has_item);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void *consume(void *unused) {
    for (int taken = 0; taken < EACH; taken++) {
        pthread_mutex_lock(&lock);
        while (size == 0) pthread_cond_wait(&has_item, &lock);
        total += slots[first];
        first = (first + 1) % ROOM;
        size--;
        pthread_cond_signal(&has_room);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, i % 2 ? consume : produce, NULL);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    assert(total == EACH * (EACH + 1));
}
