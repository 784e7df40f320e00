package cardring.engine;

/** An object that carries its own {@link Shadow}, which then need not be searched for. */
public abstract class Shadowed {
    transient Shadow shadow;

    protected Shadowed() {}
}
