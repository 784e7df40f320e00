package cardring.model;

import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Moves a new stream onto the copy of the JDK's streams, which goes parallel in the copy of its
 * pool. This class is rewritten as the JDK's are, so that it makes their copies.
 */
public final class Streams {
    private Streams() {}

    public static BaseStream<?, ?> adopt(BaseStream<?, ?> stream) {
        if (stream == null || stream.getClass().getClassLoader() != null) {
            return stream;
        }
        boolean isParallel = stream.isParallel();
        BaseStream<?, ?> source = stream.sequential();
        BaseStream<?, ?> copy;
        if (source instanceof IntStream) {
            copy = StreamSupport.intStream(((IntStream) source).spliterator(), isParallel);
        } else if (source instanceof LongStream) {
            copy = StreamSupport.longStream(((LongStream) source).spliterator(), isParallel);
        } else if (source instanceof DoubleStream) {
            copy = StreamSupport.doubleStream(((DoubleStream) source).spliterator(), isParallel);
        } else {
            copy = StreamSupport.stream(((Stream<?>) source).spliterator(), isParallel);
        }
        return copy.onClose(stream::close);
    }
}
