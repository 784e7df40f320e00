package cardring.engine;

/** SplitMix64, written out so that a seed means the same on every JDK. */
final class Rng {
    private long state;

    Rng(long seed) {
        state = mix(seed);
    }

    static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    int below(int bound) {
        state += 0x9e3779b97f4a7c15L;
        return (int) ((mix(state) >>> 1) % bound);
    }
}
