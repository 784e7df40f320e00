//! The JDK's classes that a program is given a model or a copy of, under another name.

use super::library::{COPIES, MODELS};

/// Classes that the model of the same simple name replaces outright, with their nested classes.
const REPLACED: &[&str] = &[
    "java/io/Console",
    "java/lang/IO",
    "java/security/SecureRandom",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/concurrent/locks/AbstractOwnableSynchronizer",
    "java/util/concurrent/locks/LockSupport",
    "jdk/internal/misc/ThreadFlock",
    "jdk/internal/vm/SharedThreadContainer",
];

/// The model of `Thread.Builder` cannot be nested in one of `Thread`, which is only extended.
const BUILDER: &str = "java/lang/Thread$Builder";

/// The classes that can block, and those that they need beside them, by package.
const BORROWED: &[(&str, &str)] = &[
    ("java/io/", "PipedInputStream PipedOutputStream PipedReader PipedWriter"),
    ("java/util/", "Timer TimerTask TimerThread TaskQueue"),
    (
        "java/util/concurrent/",
        "ArrayBlockingQueue LinkedBlockingQueue LinkedBlockingDeque PriorityBlockingQueue \
         DelayQueue SynchronousQueue LinkedTransferQueue Helpers \
         Semaphore CountDownLatch CyclicBarrier Phaser Exchanger \
         Executors AbstractExecutorService ThreadPoolExecutor ScheduledThreadPoolExecutor \
         RejectedExecutionHandler ExecutorCompletionService \
         FutureTask CompletableFuture CompletionStage SubmissionPublisher \
         ForkJoinPool ForkJoinWorkerThread ForkJoinTask RecursiveTask RecursiveAction \
         CountedCompleter DelayScheduler StructuredTaskScope StructuredTaskScopeImpl Joiners",
    ),
    (
        "java/util/concurrent/locks/",
        "AbstractQueuedSynchronizer AbstractQueuedLongSynchronizer ReentrantLock \
         ReentrantReadWriteLock StampedLock",
    ),
];

const STREAMS: &str = "java/util/stream/";
/// The rest of the library names these, so the copies of the streams implement the real ones.
const STREAM_INTERFACES: &[&str] =
    &["BaseStream", "Stream", "IntStream", "LongStream", "DoubleStream", "Collector", "Gatherer"];

/// A set of the JDK's classes that are copied together, for the first program that needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    /// Locks, queues and pools.
    Concurrent,
    /// Only a program that may go parallel has these, so that it does so in the copy of the pool.
    Streams,
}

impl Shelf {
    /// The names of its classes, which stand for their nested classes too, or of its package.
    pub fn classes(self) -> Vec<String> {
        let named = |&(package, classes): &(&'static str, &'static str)| {
            classes.split_whitespace().map(move |class| format!("{package}{class}"))
        };
        match self {
            Self::Concurrent => BORROWED.iter().flat_map(named).collect(),
            Self::Streams => vec![STREAMS.to_owned()],
        }
    }

    /// The model that makes objects of its classes, and so is rewritten with them.
    pub fn model(self) -> &'static str {
        match self {
            Self::Concurrent => "cardring/model/Pools",
            Self::Streams => "cardring/model/Streams",
        }
    }

    /// A class name or descriptor with the models in it, and the copies from this shelf and those
    /// before it; or `None` if it needs none.
    pub fn replace_types(self, constant: &str) -> Option<String> {
        let parts = constant.split_inclusive([';', '<']);
        let replaced: String =
            parts.map(|it| self.replace(it).unwrap_or_else(|| it.to_owned())).collect();
        (replaced != constant).then_some(replaced)
    }

    fn replace(self, part: &str) -> Option<String> {
        let start = part.find("java/").or_else(|| part.find("jdk/"))?;
        let (before, name) = part.split_at(start);
        let (package, simple) = name.split_at(name.rfind('/')? + 1);
        let outer = simple.split(['$', ';', '<']).next()?;
        let is_it = |class: &&str| class.strip_prefix(package) == Some(outer);
        if !before.is_empty() && !before.ends_with('L') {
            None
        } else if REPLACED.iter().any(is_it) {
            Some(format!("{before}{MODELS}{simple}"))
        } else if let Some(rest) = name.strip_prefix(BUILDER) {
            Some(format!("{before}{MODELS}Builder{rest}"))
        } else {
            let is_borrowed = match BORROWED.iter().find(|(it, _)| *it == package) {
                Some((_, classes)) => classes.split_whitespace().any(|it| it == outer),
                None => {
                    self == Self::Streams
                        && package == STREAMS
                        && !STREAM_INTERFACES.contains(&outer)
                }
            };
            is_borrowed.then(|| format!("{before}{}", name.replacen("java/", COPIES, 1)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace_types(constant: &str) -> Option<String> {
        Shelf::Concurrent.replace_types(constant)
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
            replace_types(&format!("(IL{lock};Ljava/io/Console;)L{lock}$ReadLock;")).unwrap(),
            format!("(ILcardring/{lock};Lcardring/model/Console;)Lcardring/{lock}$ReadLock;")
        );
        assert_eq!(replace_types("java/io/IOException"), None);
        assert_eq!(replace_types("java/util/concurrent/ExecutorService"), None);
    }
}
