//! What takes the place of each part of the JDK that would block, or vary from run to run.

use super::pool::{self, Member};
pub use super::rules::Use;
use super::rules::{RULES, matches};
use crate::schedule::Action;

pub const OBJECT: &str = "java/lang/Object";
pub const THREAD: &str = "java/lang/Thread";
pub const MODELS: &str = "cardring/model/";
/// What the name of a borrowed class's copy has in place of `java/`.
pub const COPIES: &str = "cardring/java/";

/// The libraries of tests. Like the JDK they are not rewritten, and they are loaded only once.
pub const TEST_LIBRARIES: &str = "org/junit/ junit/ org/hamcrest/ org/opentest4j/ org/apiguardian/ org/assertj/ cardring/library/";

/// Classes that the library's own signatures name, so that a model can only extend them.
const EXTENDED: &[(&str, &str)] =
    &[(OBJECT, "Identified"), (THREAD, "ManagedThread"), ("java/util/Random", "SeededRandom")];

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
    if method.owner.starts_with('[') || is_for_tests(&method.owner) {
        return (Use::Pure, None);
    }
    if let Some(supplier) = supplier(method) {
        let descriptor = format!("({}){}", supplier.result(), method.result());
        return (Use::Pure, Some(Member { descriptor, ..method.clone() }));
    }
    if is_indexed(method) {
        return (Use::Stateful, None);
    }
    let original = Member { owner: method.owner.replace(COPIES, "java/"), ..method.clone() };
    if (&*method.owner, &*method.name) == ("java/util/Arrays", "parallelSort") {
        let descriptor = method.descriptor.replace("/Comparable;", "/Object;");
        return (Use::Pure, Some(Member::new(&method.owner, "sort", &descriptor)));
    }
    // With a threshold for its first argument, a bulk operation would reach the real pool.
    if original.owner.ends_with("/ConcurrentHashMap") && method.descriptor.starts_with("(J") {
        return (Use::Unmodelled, None);
    }
    for rule in RULES.iter().filter(|rule| rule.covers(&original)) {
        match rule.stand_in {
            // Through a file descriptor it could reach the real console.
            None if method.descriptor.contains("java/io/FileDescriptor") => break,
            None if method.descriptor.contains("java/security/SecureRandom") => break,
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

/// If the method consults the real clock or chance, the model that turns its arguments into the one
/// argument of an overload that does not.
pub fn supplier(method: &Member) -> Option<Member> {
    let parameters = &method.descriptor[..method.descriptor.find(')')? + 1];
    let (model, name, result) = match (&*method.owner, &*method.name, parameters) {
        ("java/util/Date", "<init>", "()") => ("Clocks", "currentTimeMillis", "J"),
        ("java/util/SplittableRandom", "<init>", "()") => ("SeededRandom", "seed", "J"),
        (.., "()") if is_now(method) => ("Clocks", "systemUTC", "Ljava/time/Clock;"),
        (.., "(Ljava/time/ZoneId;)") if is_now(method) => ("Clocks", "system", "Ljava/time/Clock;"),
        _ => return None,
    };
    Some(Member::new(&format!("{MODELS}{model}"), name, &format!("{parameters}{result}")))
}

/// Whether a call on a buffer says where to get or put, and so leaves its position alone.
fn is_indexed(method: &Member) -> bool {
    matches("java/nio/*Buffer", &method.owner)
        && method.descriptor.starts_with("(I")
        && (is_named(method, "get*")
            || is_named(method, "put*") && !method.descriptor.starts_with("(I)"))
}

pub fn reads_the_clock(method: &Member) -> bool {
    match &*method.owner {
        "java/lang/System" => is_named(method, "nanoTime currentTimeMillis"),
        "java/time/Clock" => is_named(method, "millis instant"),
        _ => is_now(method) || method.name == "awaitUntil",
    }
}

fn is_now(method: &Member) -> bool {
    method.owner.starts_with("java/time/") && method.name == "now"
}

/// Whether a call's last two arguments are a time limit, and not a delay or a period.
pub fn takes_a_limit(method: &Member) -> bool {
    method.descriptor.contains("JLjava/util/concurrent/TimeUnit;)")
        && !is_named(method, "schedule*")
}

/// The methods of `model` that could stand in for `method`.
fn stand_ins(model: &str, method: &Member, is_static: bool) -> impl Iterator<Item = Member> {
    let descriptor = match is_static {
        true => method.descriptor.clone(),
        false => pool::with_receiver(&format!("L{};", method.owner), &method.descriptor),
    };
    let result = method.result();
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
        Some(builder) if builder.starts_with("Builder") => Use::Sync,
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
    let is_a = |types: &str| types.split(' ').any(|it| matches(it, parameter));
    if is_named(method, "valueOf append print println makeConcat*") {
        is_a("Ljava/lang/Object; Ljava/util/*")
    } else {
        is_a("*/Collection; */List; */Set; */Map; */Iterable;")
            && !is_named(method, "unmodifiable* synchronized* checked* drainTo")
    }
}

/// Which elements of an array a call uses, by the positions of the arguments that say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Whole,
    First(usize),
    Between(usize, usize),
    /// From one argument, for as many as the other says.
    Counted(usize, usize),
}

/// If the argument of this number is an array that the call uses: where, and whether it writes.
pub fn elements_used(method: &Member, parameters: &[&str], number: usize) -> Option<(Span, bool)> {
    if method.name == "arraycopy" {
        return [0, 2].contains(&number).then_some((Span::Counted(number + 1, 4), number == 2));
    }
    let is_arrays = method.owner == "java/util/Arrays";
    // Outside `Arrays`, a last `Object[]` holds a variable number of arguments.
    let is_varargs =
        !is_arrays && method.name != "toArray" && parameters[number] == "[Ljava/lang/Object;";
    let is_passed_on =
        is_named(method, "asList wrap getChars") || method.owner.contains("/invoke/");
    if !parameters[number].starts_with('[') || is_varargs || is_passed_on {
        return None;
    }
    let span = match parameters[number + 1..] {
        ["I", "I", ..] if is_arrays => Span::Between(number + 1, number + 2),
        ["I", "I", ..] => Span::Counted(number + 1, number + 2),
        ["I", ..] if method.name == "copyOf" => Span::First(number + 1),
        _ => Span::Whole,
    };
    Some((span, is_named(method, "fill sort parallelSort setAll toArray copyInto read* nextBytes")))
}

fn is_named(method: &Member, patterns: &str) -> bool {
    patterns.split(' ').any(|it| matches(it, &method.name))
}

/// Whether a collection's method is given the index or key of the one element that it uses.
pub fn takes_a_key(method: &Member) -> bool {
    is_named(method, "get getOrDefault set put replace merge compute computeIfPresent")
}

/// Whether a call on a handle orders nothing.
pub fn is_plain(method: &Member) -> bool {
    method.owner == "java/lang/invoke/VarHandle" && is_named(method, "get set")
}

pub fn is_text(parameter: &str) -> bool {
    ["Ljava/lang/String;", "Ljava/lang/CharSequence;"].contains(&parameter)
}

pub fn prints(method: &Member) -> bool {
    method.owner == "java/io/PrintStream" && is_named(method, "print* format flush")
}

/// Whether a call waits a while, for nothing.
pub fn only_passes_time(method: &Member) -> bool {
    method.result() == "V" && is_named(method, "sleep yield onSpinWait parkNanos")
}

pub fn asks_if_interrupted(method: &Member) -> bool {
    is_named(method, "interrupted isInterrupted")
}

/// Whether a method only works out a number or some text, and neither calls back nor throws.
pub fn is_on_values(method: &Member) -> bool {
    match method.owner.strip_prefix("java/lang/") {
        Some("Math") => !is_named(method, "*Exact floor*"),
        Some("String" | "Integer" | "Long" | "Double") => {
            is_named(method, "valueOf *Value format*")
        }
        _ => false,
    }
}

pub fn joins_text(method: &Member) -> bool {
    method.owner == "java/lang/StringBuilder" && is_named(method, "<init> append toString")
}

/// Whether a constructor's last argument says if looking an entry up is to move it.
pub fn may_order_by_access(method: &Member) -> bool {
    method.owner == "java/util/LinkedHashMap" && method.descriptor == "(IFZ)V"
}

/// Whether a call could lead to work on the real pool, if its streams were the real ones.
pub fn goes_parallel(method: &Member) -> bool {
    method.owner == "java/util/stream/StreamSupport"
        || is_named(method, "mapConcurrent")
        || is_named(method, "parallel parallelStream") && stream_made_by(method).is_some()
}

/// The class of the stream that a method gives, if it gives one.
pub fn stream_made_by(method: &Member) -> Option<&str> {
    let class = method.result().strip_prefix('L')?.strip_suffix(';')?;
    is_a_stream(class).then_some(class)
}

pub fn is_a_stream(class: &str) -> bool {
    matches("java/util/stream/*Stream", class)
}

/// Whether a handler for this class could catch the end of a run, or a failure of the runtime's.
pub fn may_catch_ours(class: &str) -> bool {
    let wide = ["Throwable", "Exception", "RuntimeException", "ClassCastException"];
    class.ends_with("Error")
        || class.strip_prefix("java/lang/").is_some_and(|it| wide.contains(&it))
}

/// Whether the library holds a lock when it calls this method of a subclass of `parent`.
pub fn is_called_under_a_lock(parent: &str, method: &Member) -> bool {
    (parent.starts_with("java/io/") || parent.starts_with("java/util/logging/"))
        && is_named(method, "write flush format publish isLoggable")
}

/// A call, as the source has it.
pub fn action(method: &Member) -> Action {
    let class = method.owner.rsplit(['/', '$']).next().unwrap_or_default();
    let owner = (class != "Object").then(|| class.to_owned());
    let (owner, name) = match method.is_constructor() {
        true => (None, format!("new {class}")),
        false => (owner, method.name.clone()),
    };
    Action::Call { owner, name, locks: is_named(method, "lock lockInterruptibly unlock") }
}

/// The model to make, or to extend, in place of a class.
pub fn subclass_of(class: &str) -> Option<String> {
    let (_, model) = EXTENDED.iter().find(|(extended, _)| *extended == class)?;
    Some(format!("{MODELS}{model}"))
}

/// Whether the name is one that a program's class must not take.
pub fn is_reserved(class: &str) -> bool {
    ["java/", "cardring/engine/", "cardring/host/", MODELS, COPIES]
        .iter()
        .any(|prefix| class.starts_with(prefix))
        || is_for_tests(class)
}

/// JUnit 5's assertions are left out, and so are rewritten, as some start a thread or read the clock.
fn is_for_tests(class: &str) -> bool {
    TEST_LIBRARIES.split(' ').any(|prefix| class.starts_with(prefix))
        && !class.starts_with("org/junit/jupiter/api/Assert")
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
            ("java/util/Arrays", "parallelSetAll"),
            ("java/lang/invoke/MethodHandle", "invoke"),
            ("java/lang/invoke/VarHandle", "fullFence"),
            ("java/net/Socket", "<init>"),
            ("org/example/List", "size"),
        ] {
            assert_eq!(use_of(owner, name, "()V"), Use::Unmodelled, "{owner}");
        }
    }
}
