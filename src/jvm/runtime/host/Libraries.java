package cardring.host;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;

/** Serves the program's class path for its resources, and for the libraries that are not rewritten. */
final class Libraries extends URLClassLoader {
    private final String[] prefixes;

    /** @param prefixes what the libraries' names begin with, parted by spaces */
    Libraries(String prefixes, URL[] classPath) {
        super(classPath, Libraries.class.getClassLoader());
        this.prefixes = prefixes.replace('/', '.').split(" ");
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (Arrays.stream(prefixes).noneMatch(name::startsWith)) {
            throw new ClassNotFoundException(name);
        }
        return super.findClass(name);
    }
}
