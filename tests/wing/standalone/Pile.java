/** The fifteen piles, in the order in which a player visits them. */
enum Pile {
    F0(Group.FOUNDATION), F1(Group.FOUNDATION), F2(Group.FOUNDATION), F3(Group.FOUNDATION),
    W0(Group.WING), W1(Group.WING), W2(Group.WING), W3(Group.WING),
    W4(Group.WING), W5(Group.WING), W6(Group.WING), W7(Group.WING),
    TRUNK(Group.TRUNK), WASTE(Group.WASTE), STOCK(Group.STOCK);

    enum Group { FOUNDATION, WING, TRUNK, WASTE, STOCK }

    /** What to do with a pair of piles. */
    interface Visitor {
        /** Returns true to visit no more pairs. */
        boolean visit(Pile from, Pile to);
    }

    private static final Pile[] ALL = values();

    final Group group;

    Pile(Group group) {
        this.group = group;
    }

    /** Visits each pair of different piles, and returns whether the visitor stopped early. */
    static boolean eachPair(Visitor visitor) {
        for (Pile from : ALL) {
            for (Pile to : ALL) {
                if (from != to && visitor.visit(from, to)) {
                    return true;
                }
            }
        }
        return false;
    }
}
