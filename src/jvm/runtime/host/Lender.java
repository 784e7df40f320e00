package cardring.host;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Copies classes of the running JDK into the working folder, with the classes nested in them. The
 * arguments are their names, such as {@code java/util/Timer}, or those of whole packages.
 */
public final class Lender {
    private Lender() {}

    public static void main(String[] args) throws IOException {
        List<String> wanted = List.of(args);
        Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        try (Stream<Path> files = Stream.concat(
                Files.walk(base.resolve("java/util")), Files.list(base.resolve("java/io")))) {
            for (Path file : (Iterable<Path>) files::iterator) {
                String name = base.relativize(file).toString();
                String inPackage = name.substring(0, name.lastIndexOf('/') + 1);
                if (wanted.contains(name.split("[$.]")[0]) || wanted.contains(inPackage)) {
                    Files.createDirectories(Path.of(name).getParent());
                    Files.write(Path.of(name), Files.readAllBytes(file));
                }
            }
        }
    }
}
