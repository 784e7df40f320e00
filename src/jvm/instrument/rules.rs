//! The allow-list: each part of the JDK that a scheduled program may use, and what it means to the
//! scheduler. A call to anything else ends the run as unsupported, if and when it is reached.

use super::pool::Member;

/// What a call does, as far as other threads are concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Nothing that they can see.
    Pure,
    /// Uses an object whose state cannot be seen, in a way that is no race.
    Stateful,
    /// Uses the variable that its receiver is.
    Atomic(Access),
    /// Uses the field or element that its receiver is a handle for.
    Handle(Access),
    /// Makes such a handle, for the field that it is told the name of.
    Name,
    /// Calls the method or constructor that its receiver stands for.
    Reflect,
    /// Uses a collection: its receiver, or for a static method its first argument.
    Container(Handling),
    /// Makes a wrapper, through which all calls reach its argument.
    Wrap,
    /// Reads or changes an object that is not thread-safe, but too seldom shared to pause at.
    Consult,
    Alter,
    /// Makes a collection or a builder.
    Make,
    Io,
    /// Calls on a thread or a synchroniser.
    Sync,
    /// Takes a lock or a permit.
    Take,
    /// Takes a lock, however long that takes.
    Lock,
    /// Asks a lock who is queueing for it.
    Peek,
    /// Moves a synchroniser on for good.
    Signal,
    /// Begins reads that a lock is to validate.
    Speculate,
    Unmodelled,
}

/// The runtime's `Handles` knows these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Get = 1,
    Set = 2,
    Update = 3,
}

/// The runtime's `Containers` knows these by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handling {
    /// Asks only for its size, which at worst is out of date.
    Glance,
    Look,
    /// Moves an iterator on.
    Next,
    /// Gives a view, an iterator or a stream.
    View,
    /// Puts an element in. Whether that adds or only replaces is seen when it is done.
    Replace,
    /// The same, with a value that it works out.
    Merge,
    /// May add or remove.
    Reshape,
    /// Removes from a queue unless it is empty.
    Poll,
    Reorder,
}

/// The classes and methods that a rule covers: words, in which `*` stands for any letters. A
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
const TALLIES: &str = "java/util/ Date *SummaryStatistics";
const MACHINES: &str = "java/util/ StringTokenizer Calendar SplittableRandom java/nio/ *Buffer \
    java/util/regex/ Matcher java/security/ MessageDigest java/security/cert/ X509*Selector \
    java/util/zip/ CRC32 Checksum";
const ATOMICS: &str = "java/util/concurrent/atomic/ AtomicBoolean AtomicInteger AtomicLong \
    AtomicReference *Array Atomic*Reference *Adder *Accumulator";
const SYNCHRONISERS: &str = "java/util/concurrent/locks/ * java/util/concurrent/ Semaphore \
    CountDownLatch CyclicBarrier Phaser Exchanger";
const TASKS: &str = "java/util/ Timer TimerTask java/util/concurrent/ Executor *ExecutorService \
    *ThreadPoolExecutor* *Future FutureTask CompletionStage *CompletionService Delayed \
    ForkJoinPool ForkJoinTask Recursive* CountedCompleter SubmissionPublisher \
    StructuredTaskScope*";
const LISTENERS: &str = "java/util/ Observable java/beans/ PropertyChangeSupport";
const HANDLES: &str = "java/lang/invoke/ VarHandle java/util/concurrent/atomic/ *FieldUpdater";

/// The first rule that covers a call decides.
#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Use::Pure, "java/lang/ *Exception *Error Throwable ThreadDeath java/io/ *Exception *Error \
        java/util/ *Exception java/util/concurrent/ *Exception java/nio/file/ *Exception \
        java/text/ *Exception java/net/ *Exception java/security/ *Exception \
        java/time/ *Exception java/lang/reflect/ *Exception", "*"),
    rule(Use::Unmodelled, "java/util/ Arrays", "parallel*"),

    // Threads.
    model("Monitors", Use::Sync, "java/lang/ Object", "wait notify notifyAll"),
    model("Threads", Use::Pure, "java/lang/ Thread", "currentThread holdsLock threadId setDaemon \
        isVirtual of*"),
    model("Threads", Use::Sync, "java/lang/ Thread ThreadGroup \
        java/util/concurrent/ TimeUnit", "*"),
    rule(Use::Sync, "java/lang/ Thread", "start interrupt isInterrupted getState"),
    rule(Use::Pure, "java/lang/ Thread", "run getName setName getId isDaemon getPriority \
        setPriority getThreadGroup getContextClassLoader *UncaughtExceptionHandler onSpinWait \
        toString equals"),
    rule(Use::Pure, "java/lang/ ThreadGroup", "<init> getName getParent parentOf \
        uncaughtException"),
    rule(Use::Pure, "java/util/concurrent/ TimeUnit", "to* convert"),

    // Synchronisers and pools, which are the JDK's own.
    model("Conditions", Use::Sync, "java/util/concurrent/locks/ Condition", "await*"),
    rule(Use::Pure, SYNCHRONISERS, "<init> newCondition as*Lock"),
    rule(Use::Pure, "java/util/concurrent/locks/ *ReadWriteLock", "readLock writeLock"),
    rule(Use::Speculate, SYNCHRONISERS, "tryOptimisticRead tryConvertToOptimisticRead"),
    rule(Use::Lock, SYNCHRONISERS, "lock"),
    rule(Use::Peek, SYNCHRONISERS, "*Queue*"),
    rule(Use::Take, SYNCHRONISERS, "lock* tryLock acquire* tryAcquire* readLock* writeLock*"),
    rule(Use::Signal, SYNCHRONISERS, "countDown arrive* register bulkRegister exchange reset"),
    rule(Use::Signal, "java/util/concurrent/ CyclicBarrier", "await"),
    rule(Use::Sync, SYNCHRONISERS, "*"),
    model("Pools", Use::Pure, "java/util/concurrent/ Executors", "*PerTask*"),
    rule(Use::Unmodelled, "java/util/concurrent/ Executors", "*PerTask* priv*"),
    rule(Use::Pure, "java/util/concurrent/ Executors Callable ThreadFactory *Handler \
        ForkJoinPool$* Flow*", "*"),
    rule(Use::Pure, "java/util/concurrent/ ForkJoinWorkerThread", "<init> getPool*"),
    rule(Use::Pure, TASKS, "<init> run commonPool"),
    rule(Use::Sync, TASKS, "get* is* join await* poll state *Now"),
    rule(Use::Signal, TASKS, "*"),
    rule(Use::Pure, ATOMICS, "<init>"),
    rule(Use::Atomic(Access::Update), ATOMICS, "getAnd* *ThenReset"),
    rule(Use::Atomic(Access::Get), ATOMICS, "get* isMarked *Value sum length toString"),
    rule(Use::Atomic(Access::Set), ATOMICS, "set* lazySet"),
    rule(Use::Atomic(Access::Update), ATOMICS, "*"),

    // Handles and reflection. A fence orders plain accesses in ways that are not followed.
    rule(Use::Name, "java/lang/invoke/ MethodHandles$Lookup", "find*VarHandle"),
    rule(Use::Pure, "java/lang/invoke/ MethodHandles*", "lookup in privateLookupIn \
        arrayElementVarHandle"),
    rule(Use::Name, HANDLES, "newUpdater"),
    rule(Use::Handle(Access::Update), HANDLES, "getAnd* *AndGet *ompareAnd*"),
    rule(Use::Handle(Access::Get), HANDLES, "get*"),
    rule(Use::Handle(Access::Set), HANDLES, "set* lazySet"),
    rule(Use::Pure, "java/lang/reflect/ Field Method Constructor Executable AccessibleObject",
        "getName getType get*Annotation* isAnnotationPresent getDeclaringClass getParameter* \
        getReturnType setAccessible trySetAccessible isSynthetic toString equals"),
    rule(Use::Handle(Access::Get), "java/lang/reflect/ Field", "get getInt getLong getBoolean \
        getDouble"),
    rule(Use::Handle(Access::Set), "java/lang/reflect/ Field", "set*"),
    rule(Use::Reflect, "java/lang/reflect/ Method Constructor", "invoke newInstance"),
    model("Reflection", Use::Pure, "java/lang/ Class", "*"),
    rule(Use::Pure, "java/lang/ Class", "getMethod getConstructor getField* getDeclaredMethod \
        getDeclaredConstructor getDeclaredField* getInterfaces get*Annotation* is* asSubclass"),

    // Collections. The contents of a weak map depend on the garbage collector.
    model("Immutables$OfSet", Use::Pure, "java/util/ Set", "of copyOf"),
    model("Immutables$OfMap", Use::Pure, "java/util/ Map", "of ofEntries copyOf"),
    model("Immutables", Use::Pure, "java/util/stream/ Collectors", "toUnmodifiable*"),
    rule(Use::Unmodelled, "java/util/ WeakHashMap", "<init>"),
    rule(Use::Make, BUILDERS, "<init>"),
    rule(Use::Alter, BUILDERS, "append* insert add set* delete* replace reverse clear flip"),
    rule(Use::Consult, BUILDERS, "*"),
    rule(Use::Alter, "java/text/ DateFormat SimpleDateFormat NumberFormat DecimalFormat",
        "format parse"),
    rule(Use::Alter, TALLIES, "set* accept combine"),
    rule(Use::Consult, TALLIES, "get*"),
    rule(Use::Make, COLLECTIONS, "<init>"),
    rule(Use::Pure, COLLECTIONS, "of copyOf entry noneOf allOf range newKeySet"),
    rule(Use::Container(Handling::Glance), COLLECTIONS, "size isEmpty"),
    rule(Use::Container(Handling::View), COLLECTIONS, "*terator *tream *Set values sub* head* \
        tail* descending* reversed sequenced* elements keys"),
    rule(Use::Container(Handling::Poll), COLLECTIONS, "poll* drainTo"),
    rule(Use::Container(Handling::Reorder), COLLECTIONS, "sort"),
    rule(Use::Container(Handling::Reshape), COLLECTIONS, "add* offer* push pop remove* \
        retainAll clear insertElementAt take* *ransfer *IfAbsent"),
    rule(Use::Container(Handling::Merge), COLLECTIONS, "compute* merge"),
    rule(Use::Container(Handling::Replace), COLLECTIONS, "set* put* replace* load"),
    rule(Use::Container(Handling::Look), COLLECTIONS, "*"),
    rule(Use::Container(Handling::Reshape), "java/util/ *Iterator", "remove add"),
    rule(Use::Container(Handling::Replace), "java/util/ *Iterator Map$Entry", "set*"),
    rule(Use::Container(Handling::Next), "java/util/ *Iterator Enumeration", "next* previous \
        forEachRemaining"),
    model("SeededRandom", Use::Container(Handling::Reorder), "java/util/ Collections", "shuffle"),
    rule(Use::Container(Handling::Reorder), "java/util/ Collections", "shuffle sort reverse \
        rotate"),
    rule(Use::Container(Handling::Replace), "java/util/ Collections", "swap fill copy addAll \
        replaceAll"),
    rule(Use::Wrap, "java/util/ Collections", "unmodifiable* checked* newSetFromMap asLifoQueue"),

    // Chance, time and the machine.
    model("SeededRandom", Use::Pure, "java/lang/ Math StrictMath", "random"),
    model("Clocks", Use::Pure, "java/lang/ System java/time/ Clock java/util/ Calendar", "*"),
    rule(Use::Unmodelled, "java/time/ Clock java/util/ Calendar", "tickM* tickS* getInstance"),
    model("Platform", Use::Sync, "java/lang/ System Runtime", "exit halt"),
    model("Platform", Use::Pure, "java/lang/ System Runtime Object java/util/ UUID", "*"),
    model("Platform$OfObjects", Use::Pure, "java/util/ Objects", "hash hashCode"),
    rule(Use::Pure, "java/lang/ System", "arraycopy lineSeparator *Property getenv gc setOut \
        setErr setIn"),
    // Every JVM that we start is told the same number of processors.
    rule(Use::Pure, "java/lang/ Runtime", "getRuntime availableProcessors"),
    rule(Use::Pure, "java/lang/ Class ClassLoader", "get*Name getName getSimpleName getPackage \
        getClassLoader getResource getResourceAsStream getComponentType getEnumConstants \
        desiredAssertionStatus isInstance isAssignableFrom cast toString equals \
        getProtectionDomain"),
    rule(Use::Pure, "java/security/ ProtectionDomain CodeSource", "getCodeSource getLocation"),
    rule(Use::Pure, "java/net/ URL URI", "getFile getPath toURI toString openStream"),
    rule(Use::Pure, "java/net/ URLDecoder java/lang/ Package", "decode getName"),

    // Files.
    model("Disk", Use::Io, "java/io/ File java/nio/file/ Files", "*"),
    model("Printing", Use::Io, "java/io/ PrintStream PrintWriter", "printf format"),
    rule(Use::Unmodelled, "java/io/ * java/nio/file/ *", "lastModified getLastModifiedTime \
        register newWatchService"),
    rule(Use::Pure, "java/io/ File", "<init> get* to*"),
    rule(Use::Unmodelled, "java/io/ Object*", "*"),
    rule(Use::Atomic(Access::Get), "java/io/ *Reader *Stream", "available ready"),
    rule(Use::Io, "java/io/ File RandomAccessFile *Reader *Writer *Stream Closeable Flushable \
        java/nio/file/ Files java/nio/channels/ FileChannel FileLock SeekableByteChannel \
        java/util/ Scanner Formatter java/lang/ AutoCloseable Appendable", "*"),

    // Logging.
    model("Logging", Use::Pure, "java/util/logging/ Logger", "*"),
    rule(Use::Unmodelled, "java/util/logging/ Logger SocketHandler", "getLogger <init>"),
    rule(Use::Io, "java/util/logging/ Logger *Handler", "log* severe warning info publish flush"),
    rule(Use::Pure, "java/util/logging/ *", "*"),

    // Listeners, which are called with no lock held.
    rule(Use::Container(Handling::Reshape), LISTENERS, "add* delete* remove* setChanged"),
    rule(Use::Container(Handling::Look), LISTENERS, "notifyObservers fire*"),
    rule(Use::Pure, "java/util/ EventObject Observable Observer java/beans/ PropertyChange*", "*"),

    // Values.
    rule(Use::Pure, "java/util/ Random", "next* ints longs doubles setSeed toString equals"),
    rule(Use::Pure, "java/lang/ Thread$State java/util/concurrent/ TimeUnit", "values valueOf \
        ordinal name equals toString"),
    rule(Use::Alter, MACHINES, "find matches lookingAt reset region replace* append* next* split \
        set* add roll clear update digest put* flip rewind compact"),
    rule(Use::Alter, "java/nio/ *Buffer", "get*"),
    rule(Use::Stateful, MACHINES, "*"),
    rule(Use::Stateful, "java/lang/ *ThreadLocal ScopedValue*", "*"),
    rule(Use::Pure, "java/lang/ Object String CharSequence Boolean Byte Character Short Integer \
        Long Float Double Number Math StrictMath Enum Record Comparable Runnable \
        StackTraceElement Thread$UncaughtExceptionHandler java/lang/reflect/ Array \
        java/util/ Arrays Collections Comparator Objects Optional* *Iterator Enumeration \
        Spliterator* Base64* HexFormat \
        Map$Entry Locale TimeZone UUID *Statistics Date java/util/function/ * \
        java/util/stream/ * java/util/regex/ * java/math/ * java/nio/charset/ * \
        java/text/ *Format java/nio/file/ Path Paths FileSystem FileSystems DirectoryStream \
        java/time/ Clock Duration Instant Local* Offset* Zone* \
        java/time/format/ * java/time/temporal/ *", "*"),
];

/// A pattern has at most two stars, and a second one is at its end.
pub fn matches(pattern: &str, word: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return word == pattern };
    word.strip_prefix(first).is_some_and(|word| match rest.strip_suffix('*') {
        Some(middle) => word.contains(middle),
        None => word.ends_with(rest),
    })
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
