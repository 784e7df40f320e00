//! What takes the place of each part of the JDK that would block, or vary from run to run.

use super::pool::{self, Member};
pub use super::rules::Use;
use super::rules::{RULES, matches};

pub const OBJECT: &str = "java/lang/Object";
pub const THREAD: &str = "java/lang/Thread";
pub const MODELS: &str = "cardring/model/";
/// What the name of a borrowed class's copy has in place of `java/`.
pub const COPIES: &str = "cardring/java/";

/// Classes that the model of the same simple name replaces outright, with their nested classes.
const REPLACED: &[&str] = &[
    "java/io/Console",
    "java/lang/IO",
    "java/security/SecureRandom",
    "java/util/concurrent/ForkJoinPool",
    "java/util/concurrent/ForkJoinWorkerThread",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/concurrent/locks/AbstractOwnableSynchronizer",
    "java/util/concurrent/locks/LockSupport",
    "jdk/internal/vm/SharedThreadContainer",
];

/// The classes that can block, and those that they need beside them, by package.
const BORROWED: &[(&str, &str)] = &[
    ("java/util/", "Timer TimerTask TimerThread TaskQueue"),
    (
        "java/util/concurrent/",
        "ArrayBlockingQueue LinkedBlockingQueue LinkedBlockingDeque PriorityBlockingQueue \
         DelayQueue SynchronousQueue LinkedTransferQueue Helpers \
         Semaphore CountDownLatch CyclicBarrier Phaser Exchanger \
         Executors AbstractExecutorService ThreadPoolExecutor ScheduledThreadPoolExecutor \
         RejectedExecutionHandler ExecutorCompletionService \
         FutureTask CompletableFuture CompletionStage",
    ),
    (
        "java/util/concurrent/locks/",
        "AbstractQueuedSynchronizer AbstractQueuedLongSynchronizer ReentrantLock \
         ReentrantReadWriteLock StampedLock",
    ),
];

/// Classes that the library's own signatures name, so that a model can only extend them.
const EXTENDED: &[(&str, &str)] = &[
    (THREAD, "ManagedThread"),
    ("java/util/Random", "SeededRandom"),
    ("java/util/Date", "Clocks$Date"),
];

/// The JDK's classes of which programs are given copies, with their nested classes.
pub fn borrowed_classes() -> impl Iterator<Item = String> {
    BORROWED.iter().flat_map(|(package, classes)| {
        classes.split_whitespace().map(move |class| format!("{package}{class}"))
    })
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
    let original = Member { owner: method.owner.replace(COPIES, "java/"), ..method.clone() };
    for rule in RULES.iter().filter(|rule| rule.covers(&original)) {
        match rule.stand_in {
            // Through a file descriptor it could reach the real console.
            None if method.descriptor.contains("java/io/FileDescriptor") => break,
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

/// The methods of `model` that could stand in for `method`.
fn stand_ins(model: &str, method: &Member, is_static: bool) -> impl Iterator<Item = Member> {
    let descriptor = match is_static {
        true => method.descriptor.clone(),
        false => pool::with_receiver(&format!("L{};", method.owner), &method.descriptor),
    };
    let result = method.descriptor.rsplit(')').next().unwrap_or_default();
    let packed = (method.name == "of").then(|| format!("([L{OBJECT};){result}"));
    let owner = format!("{MODELS}{model}");
    [descriptor].into_iter().chain(packed).map(move |it| Member::new(&owner, &method.name, &it))
}

/// Whether the stand-in takes the method's arguments as one array.
pub fn packs(method: &Member, stand_in: &Member) -> bool {
    method.name == "of" && method.descriptor != stand_in.descriptor
}

/// What a call to a method of this model does.
pub fn use_of_model(class: &str) -> Use {
    match class.strip_prefix(MODELS) {
        Some("Console" | "LockSupport") => Use::Sync,
        Some("ForkJoinPool" | "ForkJoinWorkerThread") => Use::Unmodelled,
        _ => Use::Pure,
    }
}

/// Whether the method's result is text that it has put together.
pub fn composes(method: &Member) -> bool {
    matches!(
        (method.owner.as_str(), method.name.as_str()),
        ("java/lang/String", "format" | "formatted" | "concat")
            | ("java/lang/StringBuilder" | "java/lang/StringBuffer", "toString")
    )
}

/// Whether the method reads what is in a collection that is passed for this parameter.
pub fn reads_argument(method: &Member, parameter: &str) -> bool {
    let is_named = |names: &str| names.split(' ').any(|it| matches(it, &method.name));
    let is_a = |types: &str| types.split(' ').any(|it| matches(it, parameter));
    if is_named("valueOf append print println makeConcat*") {
        is_a("Ljava/lang/Object; Ljava/util/*")
    } else {
        is_a("*/Collection; */List; */Set; */Map; */Iterable;")
            && !is_named("unmodifiable* synchronized* checked* drainTo")
    }
}

/// The model to make, or to extend, in place of a class.
pub fn subclass_of(class: &str) -> Option<String> {
    let (_, model) = EXTENDED.iter().find(|(extended, _)| *extended == class)?;
    Some(format!("{MODELS}{model}"))
}

/// A class name or descriptor with models and copies in it, or `None` if it needs none.
pub fn replace_types(constant: &str) -> Option<String> {
    let replace = |part: &str| {
        let start = part.find("java/").or_else(|| part.find("jdk/"))?;
        let (before, name) = part.split_at(start);
        let (package, simple) = name.split_at(name.rfind('/')? + 1);
        let outer = simple.split(['$', ';', '<']).next()?;
        let is_it = |class: &&str| class.strip_prefix(package) == Some(outer);
        if !before.is_empty() && !before.ends_with('L') {
            None
        } else if REPLACED.iter().any(is_it) {
            Some(format!("{before}{MODELS}{simple}"))
        } else {
            let (_, classes) = BORROWED.iter().find(|(it, _)| *it == package)?;
            let is_borrowed = classes.split_whitespace().any(|it| it == outer);
            is_borrowed.then(|| format!("{before}{}", name.replacen("java/", COPIES, 1)))
        }
    };
    let parts = constant.split_inclusive([';', '<']);
    let replaced: String = parts.map(|it| replace(it).unwrap_or_else(|| it.to_owned())).collect();
    (replaced != constant).then_some(replaced)
}

/// Whether the name is one that a program's class must not take.
pub fn is_reserved(class: &str) -> bool {
    ["java/", "cardring/engine/", "cardring/host/", MODELS, COPIES]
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
            ("java/util/concurrent/ForkJoinTask", "fork"),
            ("java/util/concurrent/Executors", "newWorkStealingPool"),
            ("java/util/concurrent/SubmissionPublisher", "<init>"),
            ("java/lang/reflect/Method", "invoke"),
            ("java/lang/Thread", "ofVirtual"),
            ("java/net/Socket", "<init>"),
            ("java/util/List", "parallelStream"),
            ("org/example/List", "size"),
        ] {
            assert_eq!(use_of(owner, name, "()V"), Use::Unmodelled, "{owner}");
        }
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
