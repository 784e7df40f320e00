package cardring.engine;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out which player a task is from what it writes, so that a report can say "player 2". */
final class Label {
    private static final Pattern OWN_MOVE =
            Pattern.compile("player ?(\\d{1,4}):? (draws|drew|discards|exits)", Pattern.CASE_INSENSITIVE);
    private static final int MAX_HEARD = 24;

    private int heard;
    /** Null until it has written a player's move, and again if it writes another player's. */
    private String player;

    void hear(CharSequence text) {
        if (heard >= MAX_HEARD || !(text instanceof String)) {
            return;
        }
        heard++;
        Matcher move = OWN_MOVE.matcher(text);
        if (!move.find()) {
            return;
        }
        if (player == null) {
            player = move.group(1);
        } else if (!player.equals(move.group(1)) && !move.group(2).equals("exits")) {
            player = null;
            heard = MAX_HEARD;
        }
    }

    String player() {
        return player;
    }
}
