package cardring.engine;

import java.util.Arrays;

/** For each task, how much of its past is known to have happened before. */
final class VectorClock {
    private int[] times = {};

    int of(Task task) {
        return task.index < times.length ? times[task.index] : 0;
    }

    void tick(Task task) {
        grow(task.index + 1);
        times[task.index]++;
    }

    void join(VectorClock other) {
        grow(other.times.length);
        for (int i = 0; i < other.times.length; i++) {
            times[i] = Math.max(times[i], other.times[i]);
        }
    }

    VectorClock copy() {
        VectorClock copy = new VectorClock();
        copy.join(this);
        return copy;
    }

    private void grow(int length) {
        if (times.length < length) {
            times = Arrays.copyOf(times, length);
        }
    }
}
