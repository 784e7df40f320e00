//! The allow-list: each part of the JDK that a scheduled program may use, and what it means to the
//! scheduler. A call to anything else ends the run as unsupported, if and when it is reached.

use super::pool::{self, Member};

pub const OBJECT: &str = "java/lang/Object";
pub const THREAD: &str = "java/lang/Thread";
pub const MODELS: &str = "cardring/model/";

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
    /// Reads a collection.
    Look,
    /// Changes a collection without adding or removing.
    Update,
    /// Adds to a collection or removes from it.
    Reshape,
    /// Removes from a queue unless it is empty.
    Poll,
    /// Makes a collection.
    Make,
    Io,
    /// Calls on a thread or a synchroniser.
    Sync,
    Unmodelled,
}

/// Classes that the model of the same simple name replaces outright, with their nested classes.
const REPLACED: &[&str] = &[
    "java/io/Console",
    "java/util/concurrent/CountDownLatch",
    "java/util/concurrent/CyclicBarrier",
    "java/util/concurrent/Executors",
    "java/util/concurrent/FutureTask",
    "java/util/concurrent/Semaphore",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/concurrent/ThreadPoolExecutor",
    "java/util/concurrent/locks/ReentrantLock",
    "java/util/concurrent/locks/ReentrantReadWriteLock",
    "java/security/SecureRandom",
];

/// Classes that the library's own signatures name, so that a model can only extend them.
const EXTENDED: &[(&str, &str)] = &[
    (THREAD, "ManagedThread"),
    ("java/util/Random", "SeededRandom"),
    ("java/util/Date", "Clocks$Date"),
];

/// The classes and methods that a rule covers: words, each of which may begin or end with `*`. A
/// word that ends with `/` is the package of those after it.
struct Rule {
    classes: &'static str,
    methods: &'static str,
    usage: Use,
    /// A model with static stand-ins. The rule covers only the methods that it has.
    stand_in: Option<&'static str>,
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

const BLOCKING: &str = "java/util/concurrent/ BlockingQueue BlockingDeque ArrayBlockingQueue \
    LinkedBlockingQueue LinkedBlockingDeque PriorityBlockingQueue";
const COLLECTIONS: &str = "java/lang/ Iterable java/util/ Collection Sequenced* Abstract* *List *Set \
    *Map Queue Deque ArrayDeque PriorityQueue Vector Stack Hashtable Dictionary \
    java/util/concurrent/ Concurrent* CopyOnWrite* BlockingQueue BlockingDeque ArrayBlockingQueue \
    LinkedBlockingQueue LinkedBlockingDeque PriorityBlockingQueue";

/// The first rule that covers a call decides.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    rule(Use::Pure, "java/lang/ *Exception *Error Throwable ThreadDeath java/io/ *Exception \
        java/util/ *Exception java/util/concurrent/ *Exception java/nio/file/ *Exception \
        java/text/ *Exception java/net/ *Exception java/security/ *Exception", "*"),
    rule(Use::Unmodelled, "java/util/ * java/util/stream/ * java/util/concurrent/ *", "parallel*"),

    // Threads and synchronisers.
    model("Monitors", Use::Sync, "java/lang/ Object", "wait notify notifyAll"),
    model("Threads", Use::Pure, "java/lang/ Thread", "currentThread holdsLock threadId setDaemon"),
    model("Threads", Use::Sync, "java/lang/ Thread ThreadGroup java/util/concurrent/ TimeUnit", "*"),
    rule(Use::Sync, "java/lang/ Thread", "start interrupt isInterrupted getState"),
    rule(Use::Pure, "java/lang/ Thread", "run getName setName getId isDaemon getPriority setPriority \
        getThreadGroup getContextClassLoader getUncaughtExceptionHandler setUncaughtExceptionHandler \
        onSpinWait toString equals"),
    rule(Use::Pure, "java/lang/ ThreadGroup", "<init> getName"),
    rule(Use::Pure, "java/util/concurrent/ TimeUnit", "to* convert"),
    rule(Use::Sync, "java/util/concurrent/locks/ Lock Condition java/util/concurrent/ Executor Future \
        RunnableFuture FutureTask", "*"),
    rule(Use::Sync, "java/util/concurrent/ ExecutorService AbstractExecutorService",
        "execute submit invokeAll shutdown* is* awaitTermination close"),
    rule(Use::Pure, "java/util/concurrent/locks/ ReadWriteLock java/util/concurrent/ Callable ThreadFactory", "*"),
    rule(Use::Pure, "java/util/concurrent/atomic/ Atomic* LongAdder", "<init>"),
    rule(Use::Read, "java/util/concurrent/atomic/ Atomic* LongAdder", "get *Value sum length toString"),
    rule(Use::Write, "java/util/concurrent/atomic/ Atomic* LongAdder", "set* lazySet *And* add increment decrement"),

    // Collections. The order of Set.of and Map.of changes with every JVM, as does a weak map's contents.
    rule(Use::Unmodelled, "java/util/ Set Map", "of* copyOf"),
    rule(Use::Unmodelled, "java/util/ WeakHashMap java/util/stream/ Collectors", "<init> toUnmodifiableSet toUnmodifiableMap"),
    rule(Use::Stateful, "java/util/ BitSet", "*"),
    model("Queues", Use::Sync, BLOCKING, "*"),
    rule(Use::Make, COLLECTIONS, "<init>"),
    rule(Use::Pure, COLLECTIONS, "of copyOf entry noneOf allOf range"),
    rule(Use::Poll, COLLECTIONS, "poll* drainTo"),
    rule(Use::Reshape, COLLECTIONS, "add* offer* push pop remove* retainAll clear sort insertElementAt"),
    rule(Use::Update, COLLECTIONS, "set* put* replace* compute* merge"),
    rule(Use::Look, COLLECTIONS, "*"),
    rule(Use::Write, "java/util/ *Iterator Map$Entry", "remove add set*"),
    rule(Use::Read, "java/util/ *Iterator Enumeration", "next* previous forEachRemaining"),
    model("SeededRandom", Use::Write, "java/util/ Collections", "shuffle"),
    rule(Use::Write, "java/util/ Collections Arrays", "shuffle sort swap reverse rotate fill copy addAll replaceAll setAll"),
    rule(Use::Write, "java/lang/ System", "arraycopy"),
    rule(Use::Read, "java/util/ Arrays", "toString copyOf* stream equals"),

    // Chance, time and the machine.
    model("SeededRandom", Use::Pure, "java/lang/ Math StrictMath", "random"),
    model("Clocks", Use::Pure, "java/lang/ System", "*"),
    model("Clocks$OfInstant", Use::Pure, "java/time/ Instant", "now"),
    model("Clocks$OfDateTime", Use::Pure, "java/time/ LocalDateTime", "now"),
    model("Clocks$OfDate", Use::Pure, "java/time/ LocalDate", "now"),
    model("Clocks$OfTime", Use::Pure, "java/time/ LocalTime", "now"),
    rule(Use::Unmodelled, "java/time/ *", "now"),
    model("Platform", Use::Sync, "java/lang/ System Runtime", "exit"),
    model("Platform", Use::Pure, "java/lang/ System Runtime Object", "*"),
    rule(Use::Pure, "java/lang/ System", "lineSeparator getProperty getenv gc setOut setErr"),
    // Every JVM that we start is told the same number of processors.
    rule(Use::Pure, "java/lang/ Runtime", "getRuntime availableProcessors"),
    rule(Use::Pure, "java/lang/ Class ClassLoader", "getName getSimpleName getClassLoader getResource \
        getResourceAsStream desiredAssertionStatus isInstance cast toString"),
    rule(Use::Pure, "java/net/ URL URI", "getFile getPath toURI toString openStream"),
    rule(Use::Pure, "java/net/ URLDecoder java/lang/ Package", "decode getName"),

    // Files.
    rule(Use::Unmodelled, "java/io/ * java/nio/file/ *", "createTemp* deleteOnExit \
        lastModified getLastModifiedTime register newWatchService *Channel"),
    rule(Use::Pure, "java/io/ File", "<init> get* to*"),
    model("Platform", Use::Io, "java/io/ File", "*"),
    rule(Use::Unmodelled, "java/io/ Piped* Object*", "*"),
    rule(Use::Io, "java/io/ File RandomAccessFile *Reader *Writer *Stream Closeable Flushable \
        java/nio/file/ Files java/util/ Scanner Formatter java/lang/ AutoCloseable Appendable", "*"),

    // Logging, but to no file: a handler would outlive its run.
    rule(Use::Pure, "java/util/logging/ Logger", "getLogger getGlobal log severe warning info config fine* setLevel"),

    // Listeners, which are called with no lock held.
    rule(Use::Write, "java/util/ Observable java/beans/ PropertyChangeSupport", "add* delete* remove* setChanged"),
    rule(Use::Read, "java/util/ Observable java/beans/ PropertyChangeSupport", "notifyObservers fire*"),
    rule(Use::Pure, "java/util/ EventObject Observable Observer java/beans/ PropertyChange*", "*"),

    // Values.
    rule(Use::Pure, "java/lang/ Thread$State java/util/concurrent/ TimeUnit", "values valueOf ordinal name equals toString"),
    rule(Use::Stateful, "java/lang/ StringBuffer ThreadLocal java/util/ StringTokenizer java/util/regex/ Matcher", "*"),
    rule(Use::Stateful, "java/lang/ StringBuilder", "length delete* setLength indexOf"),
    rule(Use::Pure, "java/lang/ Object String StringBuilder CharSequence Boolean Byte Character Short Integer \
        Long Float Double Number Math StrictMath Enum Record Comparable Runnable StackTraceElement \
        Thread$UncaughtExceptionHandler \
        java/util/ Arrays Collections Comparator Objects Optional* StringJoiner *Iterator Enumeration \
        Map$Entry Locale *Statistics Random Date java/util/function/ * java/util/stream/ * \
        java/util/regex/ * java/math/ * java/nio/charset/ * java/text/ *Format \
        java/nio/file/ Path Paths FileSystem FileSystems DirectoryStream \
        java/time/ Duration Instant Local* java/time/format/ *", "*"),
];

fn matches(pattern: &str, word: &str) -> bool {
    let core = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => word.contains(core),
        (true, false) => word.ends_with(core),
        (false, true) => word.starts_with(core),
        (false, false) => word == core,
    }
}

impl Rule {
    fn covers(&self, method: &Member) -> bool {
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

/// What a call into the library does, and what to call in its place. `exists` says whether a model
/// has a method.
pub fn look_up(
    method: &Member,
    is_static: bool,
    exists: impl Fn(&Member) -> bool,
) -> (Use, Option<Member>) {
    if let Some(subclass) = subclass_of(&method.owner).filter(|_| method.is_constructor()) {
        let constructor = Member::new(&subclass, &method.name, &method.descriptor);
        return match Some(constructor).filter(exists) {
            None => (Use::Unmodelled, None),
            constructor => (Use::Pure, constructor),
        };
    }
    if method.owner.starts_with('[') {
        return (Use::Pure, None);
    }
    for rule in RULES.iter().filter(|rule| rule.covers(method)) {
        match rule.stand_in {
            None if escapes(method, rule.usage) => break,
            None => return (rule.usage, None),
            Some(model) => {
                if let Some(stand_in) = stand_ins(model, method, is_static).find(&exists) {
                    return (rule.usage, Some(stand_in));
                }
            }
        }
    }
    (Use::Unmodelled, None)
}

/// Whether an overload of an allowed method would wait by the real clock, or reach the real console.
fn escapes(method: &Member, usage: Use) -> bool {
    let takes = |class: &str| pool::parameters(&method.descriptor).any(|it| it.contains(class));
    takes("java/io/FileDescriptor")
        || takes("java/util/concurrent/TimeUnit") && !matches!(usage, Use::Sync | Use::Pure)
}

/// The methods of `model` that could stand in for `method`.
fn stand_ins(model: &str, method: &Member, is_static: bool) -> impl Iterator<Item = Member> {
    let queue = "java/util/concurrent/BlockingQueue";
    let deque = "java/util/concurrent/BlockingDeque";
    let descriptors = [method.owner.as_str(), queue, deque].map(|receiver| {
        if is_static {
            method.descriptor.clone()
        } else {
            pool::with_receiver(&format!("L{receiver};"), &method.descriptor)
        }
    });
    let owner = format!("{MODELS}{model}");
    (descriptors.into_iter()).map(move |it| Member::new(&owner, &method.name, &it))
}

/// What a call to a model's own method does.
pub fn use_of_model(method: &Member, is_static: bool) -> Use {
    let is_quiet = ["<init>", "newCondition", "readLock", "writeLock", "nextInt"];
    if is_static || is_quiet.contains(&method.name.as_str()) { Use::Pure } else { Use::Sync }
}

/// The model to make, or to extend, in place of a class.
pub fn subclass_of(class: &str) -> Option<String> {
    let (_, model) = EXTENDED.iter().find(|(extended, _)| *extended == class)?;
    Some(format!("{MODELS}{model}"))
}

/// A class name or descriptor with the models in it, or `None` if it names no replaced class.
pub fn replace_types(constant: &str) -> Option<String> {
    let mut replaced = None;
    for class in REPLACED.iter().filter(|class| constant.contains(**class)) {
        let simple = class.rsplit('/').next()?;
        let text = replaced.as_deref().unwrap_or(constant);
        replaced = Some(text.replace(class, &format!("{MODELS}{simple}")));
    }
    replaced
}

/// Whether the name is one that a program's class must not take.
pub fn is_reserved(class: &str) -> bool {
    ["java/", "cardring/engine/", "cardring/host/", MODELS]
        .iter()
        .any(|prefix| class.starts_with(prefix))
}

/// Whether a method is `Object`'s whatever class it is called on.
pub fn is_objects_own(method: &Member) -> bool {
    matches!(
        (method.name.as_str(), method.descriptor.as_str()),
        ("wait", "()V" | "(J)V" | "(JI)V")
            | ("notify" | "notifyAll", "()V")
            | ("hashCode", "()I")
            | ("getClass", "()Ljava/lang/Class;")
    )
}

/// Whether `Object` has a method of this name.
pub fn is_objects(method: &Member) -> bool {
    is_objects_own(method) || ["toString", "equals", "clone"].contains(&method.name.as_str())
}

/// Whether extending or implementing this library type invites calls from library code.
pub fn calls_back(class: &str) -> bool {
    let inert = [OBJECT, THREAD, "java/lang/Runnable", "java/io/Serializable"];
    !inert.contains(&class)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn use_of(owner: &str, name: &str, descriptor: &str) -> Use {
        look_up(&Member::new(owner, name, descriptor), false, |_| false).0
    }

    #[test]
    fn what_is_not_listed_is_unmodelled() {
        for (owner, name) in [
            ("java/util/Timer", "<init>"),
            ("java/util/concurrent/SynchronousQueue", "<init>"),
            ("java/util/concurrent/CompletableFuture", "runAsync"),
            ("java/util/concurrent/locks/LockSupport", "park"),
            ("java/lang/reflect/Method", "invoke"),
            ("java/lang/Thread", "startVirtualThread"),
            ("java/lang/Runtime", "addShutdownHook"),
            ("java/util/List", "parallelStream"),
            ("org/example/List", "size"),
        ] {
            assert_eq!(use_of(owner, name, "()V"), Use::Unmodelled, "{owner}");
        }
    }

    #[test]
    fn an_overload_that_waits_is_not_taken_for_the_one_that_does_not() {
        let deque = "java/util/concurrent/LinkedBlockingDeque";
        let timed = "(JLjava/util/concurrent/TimeUnit;)Ljava/lang/Object;";
        assert_eq!(use_of(deque, "pollLast", "()Ljava/lang/Object;"), Use::Poll);
        assert_eq!(use_of(deque, "pollLast", timed), Use::Unmodelled);
    }

    #[test]
    fn every_replaced_class_has_its_model() {
        let runtime = concat!(env!("CARGO_MANIFEST_DIR"), "/src/jvm/runtime");
        for class in REPLACED {
            let source = format!(
                "{runtime}/{}.java",
                replace_types(class).unwrap().replace("cardring/", "")
            );
            assert!(std::fs::exists(source).unwrap(), "{class}");
        }
    }

    #[test]
    fn replaced_types_change_in_descriptors_and_nested_names() {
        let lock = "java/util/concurrent/locks/ReentrantReadWriteLock";
        assert_eq!(
            replace_types(&format!("(L{lock};)L{lock}$ReadLock;")).unwrap(),
            "(Lcardring/model/ReentrantReadWriteLock;)Lcardring/model/ReentrantReadWriteLock$ReadLock;"
        );
        assert_eq!(replace_types("java/util/concurrent/ExecutorService"), None);
    }
}
