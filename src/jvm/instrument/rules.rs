//! The allow-list: each part of the JDK that a scheduled program may use, and what it means to the
//! scheduler. A call to anything else ends the run as unsupported, if and when it is reached.

use super::pool::Member;

/// What a call does, as far as other threads are concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Nothing that they can see.
    Pure,
    /// Moves on an object that is seldom shared, such as a `Matcher`.
    Stateful,
    /// Reads or writes its receiver, or for a static method its first argument.
    Read,
    Write,
    /// Moves an iterator on.
    Next,
    /// Reads or changes an object that is not thread-safe, but too seldom shared to pause at.
    Consult,
    Alter,
    /// Reads a collection.
    Look,
    /// Changes a collection, as a rule without adding or removing.
    Update,
    /// Adds to a collection or removes from it.
    Reshape,
    /// Removes from a queue unless it is empty.
    Poll,
    /// Makes a collection or a builder.
    Make,
    Io,
    /// Calls on a thread or a synchroniser.
    Sync,
    /// Takes a lock or a permit.
    Take,
    /// Moves a synchroniser on for good.
    Signal,
    Unmodelled,
}

/// The classes and methods that a rule covers: words, each of which may begin or end with `*`. A
/// word that ends with `/` is the package of those after it.
pub struct Rule {
    classes: &'static str,
    methods: &'static str,
    pub usage: Use,
    /// A model with static stand-ins. The rule covers only the methods that it has.
    pub stand_in: Option<&'static str>,
}

const fn rule(usage: Use, classes: &'static str, methods: &'static str) -> Rule {
    Rule { classes, methods, usage, stand_in: None }
}

const fn model(
    name: &'static str,
    usage: Use,
    classes: &'static str,
    methods: &'static str,
) -> Rule {
    Rule { stand_in: Some(name), ..rule(usage, classes, methods) }
}

const COLLECTIONS: &str = "java/lang/ Iterable \
    java/util/ Collection Sequenced* Abstract* *List *Set *Map Queue Deque ArrayDeque \
    PriorityQueue Vector Stack Hashtable Dictionary Properties \
    java/util/concurrent/ Concurrent* CopyOnWrite* *Queue *Deque";
const BUILDERS: &str = "java/lang/ StringBuilder StringBuffer java/util/ StringJoiner BitSet";
const ATOMICS: &str = "java/util/concurrent/atomic/ AtomicBoolean AtomicInteger AtomicLong \
    AtomicReference *Array Atomic*Reference *Adder *Accumulator";
const SYNCHRONISERS: &str = "java/util/concurrent/locks/ * java/util/concurrent/ Semaphore \
    CountDownLatch CyclicBarrier Phaser Exchanger";
const TASKS: &str = "java/util/ Timer TimerTask java/util/concurrent/ Executor *ExecutorService \
    *ThreadPoolExecutor* *Future FutureTask CompletionStage *CompletionService Delayed";

/// The first rule that covers a call decides.
#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Use::Pure, "java/lang/ *Exception *Error Throwable ThreadDeath java/io/ *Exception *Error \
        java/util/ *Exception java/util/concurrent/ *Exception java/nio/file/ *Exception \
        java/text/ *Exception java/net/ *Exception java/security/ *Exception \
        java/time/ *Exception", "*"),
    rule(Use::Unmodelled, "java/util/ * java/util/stream/ * java/util/concurrent/ *", "parallel*"),

    // Threads.
    model("Monitors", Use::Sync, "java/lang/ Object", "wait notify notifyAll"),
    model("Threads", Use::Pure, "java/lang/ Thread", "currentThread holdsLock threadId setDaemon"),
    model("Threads", Use::Sync, "java/lang/ Thread ThreadGroup \
        java/util/concurrent/ TimeUnit", "*"),
    rule(Use::Sync, "java/lang/ Thread", "start interrupt isInterrupted getState"),
    rule(Use::Pure, "java/lang/ Thread", "run getName setName getId isDaemon getPriority \
        setPriority getThreadGroup getContextClassLoader *UncaughtExceptionHandler onSpinWait \
        toString equals"),
    rule(Use::Pure, "java/lang/ ThreadGroup", "<init> getName"),
    rule(Use::Pure, "java/util/concurrent/ TimeUnit", "to* convert"),

    // Synchronisers and pools, which are the JDK's own.
    model("Conditions", Use::Sync, "java/util/concurrent/locks/ Condition", "await"),
    rule(Use::Pure, SYNCHRONISERS, "<init> newCondition as*Lock"),
    rule(Use::Pure, "java/util/concurrent/locks/ *ReadWriteLock", "readLock writeLock"),
    rule(Use::Take, SYNCHRONISERS, "lock* tryLock acquire* tryAcquire* readLock* writeLock*"),
    rule(Use::Signal, SYNCHRONISERS, "countDown arrive* register bulkRegister exchange reset"),
    rule(Use::Signal, "java/util/concurrent/ CyclicBarrier", "await"),
    rule(Use::Sync, SYNCHRONISERS, "*"),
    rule(Use::Unmodelled, "java/util/concurrent/ Executors", "newWorkStealingPool *PerTask* priv*"),
    rule(Use::Pure, "java/util/concurrent/ Executors Callable ThreadFactory *Handler", "*"),
    rule(Use::Pure, TASKS, "<init> run"),
    rule(Use::Sync, TASKS, "get* is* join await* poll state *Now"),
    rule(Use::Signal, TASKS, "*"),
    rule(Use::Pure, ATOMICS, "<init>"),
    rule(Use::Read, ATOMICS, "get getPlain getAcquire getOpaque getReference getStamp isMarked \
        *Value sum length toString"),
    rule(Use::Write, ATOMICS, "*"),

    // Collections. The contents of a weak map depend on the garbage collector.
    model("Immutables$OfSet", Use::Pure, "java/util/ Set", "of copyOf"),
    model("Immutables$OfMap", Use::Pure, "java/util/ Map", "of ofEntries copyOf"),
    model("Immutables", Use::Pure, "java/util/stream/ Collectors", "toUnmodifiable*"),
    rule(Use::Unmodelled, "java/util/ WeakHashMap", "<init>"),
    rule(Use::Make, BUILDERS, "<init>"),
    rule(Use::Alter, BUILDERS, "append* insert add set* delete* replace reverse clear flip"),
    rule(Use::Consult, BUILDERS, "*"),
    rule(Use::Alter, "java/text/ DateFormat SimpleDateFormat", "format parse"),
    rule(Use::Make, COLLECTIONS, "<init>"),
    rule(Use::Pure, COLLECTIONS, "of copyOf entry noneOf allOf range newKeySet"),
    rule(Use::Poll, COLLECTIONS, "poll* drainTo"),
    rule(Use::Reshape, COLLECTIONS, "add* offer* push pop remove* retainAll clear sort \
        insertElementAt take* *ransfer"),
    rule(Use::Update, COLLECTIONS, "set* put* replace* compute* merge load"),
    rule(Use::Look, COLLECTIONS, "*"),
    rule(Use::Write, "java/util/ *Iterator Map$Entry", "remove add set*"),
    rule(Use::Next, "java/util/ *Iterator Enumeration", "next* previous forEachRemaining"),
    model("SeededRandom", Use::Write, "java/util/ Collections", "shuffle"),
    rule(Use::Write, "java/util/ Collections Arrays", "shuffle sort swap reverse rotate fill copy \
        addAll replaceAll setAll"),
    rule(Use::Write, "java/lang/ System", "arraycopy"),
    rule(Use::Read, "java/util/ Arrays", "toString copyOf* stream equals"),

    // Chance, time and the machine.
    model("SeededRandom", Use::Pure, "java/lang/ Math StrictMath", "random"),
    model("Clocks", Use::Pure, "java/lang/ System", "*"),
    model("Clocks$OfInstant", Use::Pure, "java/time/ Instant", "now"),
    model("Clocks$OfDateTime", Use::Pure, "java/time/ LocalDateTime", "now"),
    model("Clocks$OfZonedDateTime", Use::Pure, "java/time/ ZonedDateTime", "now"),
    model("Clocks$OfDate", Use::Pure, "java/time/ LocalDate", "now"),
    model("Clocks$OfTime", Use::Pure, "java/time/ LocalTime", "now"),
    model("Clocks$OfCalendar", Use::Pure, "java/util/ Calendar", "getInstance"),
    rule(Use::Unmodelled, "java/time/ * java/util/ Calendar", "now getInstance"),
    model("Platform", Use::Sync, "java/lang/ System Runtime", "exit halt"),
    model("Platform", Use::Pure, "java/lang/ System Runtime Object java/util/ UUID", "*"),
    model("Platform$OfObjects", Use::Pure, "java/util/ Objects", "hash hashCode"),
    rule(Use::Pure, "java/lang/ System", "lineSeparator *Property getenv gc setOut setErr setIn"),
    // Every JVM that we start is told the same number of processors.
    rule(Use::Pure, "java/lang/ Runtime", "getRuntime availableProcessors"),
    rule(Use::Pure, "java/lang/ Class ClassLoader", "get*Name getName getSimpleName getPackage \
        getClassLoader getResource getResourceAsStream getComponentType getEnumConstants \
        desiredAssertionStatus isInstance isAssignableFrom cast toString equals"),
    rule(Use::Pure, "java/net/ URL URI", "getFile getPath toURI toString openStream"),
    rule(Use::Pure, "java/net/ URLDecoder java/lang/ Package", "decode getName"),

    // Files.
    model("Disk", Use::Io, "java/io/ File java/nio/file/ Files", "*"),
    model("Printing", Use::Io, "java/io/ PrintStream PrintWriter", "printf format"),
    rule(Use::Unmodelled, "java/io/ * java/nio/file/ *", "lastModified getLastModifiedTime \
        register newWatchService"),
    rule(Use::Pure, "java/io/ File", "<init> get* to*"),
    rule(Use::Unmodelled, "java/io/ Piped* Object*", "*"),
    rule(Use::Read, "java/io/ *Reader *Stream", "available ready"),
    rule(Use::Io, "java/io/ File RandomAccessFile *Reader *Writer *Stream Closeable Flushable \
        java/nio/file/ Files java/nio/channels/ FileChannel FileLock SeekableByteChannel \
        java/util/ Scanner Formatter java/lang/ AutoCloseable Appendable", "*"),

    // Logging.
    model("Logging", Use::Pure, "java/util/logging/ Logger", "*"),
    rule(Use::Unmodelled, "java/util/logging/ Logger SocketHandler", "getLogger <init>"),
    rule(Use::Io, "java/util/logging/ Logger *Handler", "log* severe warning info publish flush"),
    rule(Use::Pure, "java/util/logging/ *", "*"),

    // Listeners, which are called with no lock held.
    rule(Use::Write, "java/util/ Observable java/beans/ PropertyChangeSupport", "add* delete* \
        remove* setChanged"),
    rule(Use::Read, "java/util/ Observable java/beans/ PropertyChangeSupport", "notifyObservers \
        fire*"),
    rule(Use::Pure, "java/util/ EventObject Observable Observer java/beans/ PropertyChange*", "*"),

    // Values.
    rule(Use::Pure, "java/lang/ Thread$State java/util/concurrent/ TimeUnit", "values valueOf \
        ordinal name equals toString"),
    rule(Use::Stateful, "java/lang/ *ThreadLocal java/util/ StringTokenizer Calendar \
        java/util/regex/ Matcher java/nio/ *Buffer", "*"),
    rule(Use::Pure, "java/lang/ Object String CharSequence Boolean Byte Character Short Integer \
        Long Float Double Number Math StrictMath Enum Record Comparable Runnable \
        StackTraceElement Thread$UncaughtExceptionHandler java/lang/reflect/ Array \
        java/util/ Arrays Collections Comparator Objects Optional* *Iterator Enumeration \
        Map$Entry Locale TimeZone UUID *Statistics Random Date java/util/function/ * \
        java/util/stream/ * java/util/regex/ * java/math/ * java/nio/charset/ * \
        java/text/ *Format java/nio/file/ Path Paths FileSystem FileSystems DirectoryStream \
        java/time/ Duration Instant Local* Zone* java/time/format/ * java/time/temporal/ *", "*"),
];

pub fn matches(pattern: &str, word: &str) -> bool {
    let core = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => word.contains(core),
        (true, false) => word.ends_with(core),
        (false, true) => word.starts_with(core),
        (false, false) => word == core,
    }
}

impl Rule {
    pub fn covers(&self, method: &Member) -> bool {
        let (package, class) =
            method.owner.split_at(method.owner.rfind('/').map_or(0, |at| at + 1));
        let mut in_package = false;
        let mut methods = self.methods.split_whitespace();
        methods.any(|pattern| matches(pattern, &method.name))
            && self.classes.split_whitespace().any(|word| {
                if word.ends_with('/') {
                    in_package = word == package;
                }
                in_package && matches(word, class)
            })
    }
}
