package cardring.engine;

import java.util.List;
import java.util.Locale;

/** A JSON object, written as it is built. */
public final class Json {
    private final StringBuilder members = new StringBuilder(96);

    /** The value is null, a number, a boolean, a string, an enum, a Json or a list of these. */
    public Json put(String name, Object value) {
        members.append(members.length() == 0 ? "\"" : ",\"").append(name).append("\":");
        append(value);
        return this;
    }

    private void append(Object value) {
        if (value instanceof String) {
            quote((String) value);
        } else if (value instanceof Integer) {
            members.append((int) (Integer) value);
        } else if (value instanceof Json) {
            members.append('{').append(((Json) value).members).append('}');
        } else if (value instanceof Enum) {
            quote(value.toString().toLowerCase(Locale.ROOT));
        } else if (value instanceof List) {
            String separator = "";
            members.append('[');
            for (Object element : (List<?>) value) {
                members.append(separator);
                append(element);
                separator = ",";
            }
            members.append(']');
        } else {
            members.append(value);
        }
    }

    private void quote(String text) {
        members.append('"');
        int plain = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\' || c < ' ') {
                members.append(text.substring(plain, i));
                members.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
                plain = i + 1;
            }
        }
        members.append(text.substring(plain)).append('"');
    }

    @Override
    public String toString() {
        return "{" + members + "}";
    }
}
