import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles one project after another, so that a whole class pays once for javac's start.
 *
 * <p>At each line of input, {@code options} and {@code files} in the working folder hold javac's
 * arguments, one a line. The answer is a line for each error (code, file, line and message, parted
 * by tabs) and then {@code done}. No code of the project's is run.
 */
final class Compiler {
    private Compiler() {}

    public static void main(String[] args) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        while (requests.readLine() != null) {
            compile(javac);
            System.out.println("done");
        }
    }

    private static void compile(JavaCompiler javac) throws IOException {
        List<String> options = Files.readAllLines(Path.of("options"));
        List<String> names = Files.readAllLines(Path.of("files"));
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        // A file manager caches what it has seen, so each project gets its own.
        try (StandardJavaFileManager files = javac.getStandardFileManager(found, Locale.ROOT, StandardCharsets.UTF_8)) {
            Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromStrings(names);
            if (javac.getTask(Writer.nullWriter(), files, found, options, null, units).call()) {
                return;
            }
        }
        if (found.getDiagnostics().stream().noneMatch(Compiler::isError)) {
            throw new IllegalStateException("javac failed and gave no reason");
        }
        found.getDiagnostics().stream().filter(Compiler::isError).forEach(Compiler::report);
    }

    private static boolean isError(Diagnostic<?> diagnostic) {
        return diagnostic.getKind() == Diagnostic.Kind.ERROR;
    }

    private static void report(Diagnostic<? extends JavaFileObject> error) {
        String file = error.getSource() == null ? "" : error.getSource().getName();
        String line = Long.toString(Math.max(0, error.getLineNumber()));
        String message = error.getMessage(Locale.ROOT).replaceAll("\\s*\\R\\s*", "\t");
        System.out.println(String.join("\t", Objects.toString(error.getCode()), file, line, message));
    }
}
