package cardring.model;

import cardring.engine.Shadowed;

/**
 * What the program gets for {@code new Object}, and what its classes extend in place of Object. Its
 * hash, and so its default name, is its own and is the same in every run.
 */
public class Identified extends Shadowed {
    public Identified() {}

    @Override
    public int hashCode() {
        return Platform.identityHashCode(this);
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        Class<?> type = getClass() == Identified.class ? Object.class : getClass();
        return type.getName() + "@" + Integer.toHexString(hashCode());
    }
}
