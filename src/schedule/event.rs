//! What a history is made of.

/// Declares an enum with a list of all its values, by whose positions a runtime knows them.
macro_rules! listed {
    ($(#[$outer:meta])* pub enum $name:ident { $($(#[$doc:meta])* $it:ident $(($of:ident))?,)* }) => {
        $(#[$outer])*
        pub enum $name { $($(#[$doc])* $it $(($of))?,)* }

        impl $name {
            pub(super) fn all() -> Vec<Self> {
                [$(listed!(Self::$it $(, $of)?)),*].concat()
            }
        }
    };
    ($it:path) => { vec![$it] };
    ($it:path, $of:ident) => { Vec::from_iter($of::all().into_iter().map($it)) };
}

/// One thing that a thread did. Threads go by the order in which they were started, main being 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub(super) thread: u16,
    pub(super) site: u16,
    pub op: Op,
    pub(super) flags: u8,
    /// What it acts on, or 0.
    pub(super) variable: u32,
    /// What is written, or a digest of that. Other operations say what they use it for.
    pub value: u32,
}

listed! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Op {
        /// Nothing but what its flags say.
        Step,
        Read(Mode),
        Write(Mode),
        /// Whatever was released to the variable happens before what the thread does next.
        Acquire,
        /// If it changes anything, it starts a thread.
        Release,
        /// Acquires the variable, and holds it until `Unlock` releases it.
        Lock,
        Unlock,
        /// Calls on a thread or a synchroniser.
        Call,
        /// Calls one of the program's own accessors.
        Enter,
        /// Writes to the console.
        Print,
        /// Uses a file.
        Output,
        /// Consults chance, the clock or something else whose state the history does not show.
        Chance,
        /// Enters a loop that does not plainly count. The value is a digest of the local variables
        /// that steer it.
        Loop,
        /// Is at the head of that loop again, and those variables have changed.
        Lap,
        /// Is there again, and they have not.
        Repeat,
        /// Waits until `Resume`, for at most `value` milliseconds, perhaps for the variable as a lock.
        Block(Reason),
        Resume,
        /// The variable is the one on which a join is a guard.
        End,
        /// A wait could have ended unasked here. The value is 1 if it did, and 0 if not.
        Choose,
        /// Interrupts the thread numbered `value`.
        Interrupt,
        /// Gives a call a time limit of `value` milliseconds, whether or not it then has to wait.
        Limit,
        /// Reads the clock to decide what to do. Only a thread's first is recorded.
        Deadline,
        /// Compares what it has read with `value`, to decide whether to update that.
        Bound,
        /// In the exact phase, the thread numbered `value` can from now on take a step, once any guard
        /// lets it. A thread that only sleeps is enabled, and so is the main one at first.
        Enable,
        Disable,
        /// The clock jumps to `value` milliseconds.
        Time,
        /// That ends the timer of the thread numbered `value`, and no thread could have run instead.
        Expire,
        /// The same, while a thread was held up for as long as a busy machine might hold it.
        Stall,
        /// The same, while one was held up for longer.
        Outlast,
        /// In the exact phase, reads or writes some state of the runtime's own. That orders nothing.
        Depend,
        Affect,
        /// In the exact phase, does something that could go another way in the same order of steps,
        /// such as to draw a random number.
        Blur,
        /// Ends the exact phase. That comes after a `Blur`, unless no thread could take a step.
        Cut,
    }
}

impl Op {
    /// Whether it is the scheduler's own note, made on behalf of whichever thread was running.
    pub(super) fn is_about_others(self) -> bool {
        use Op::*;
        matches!(self, Enable | Disable | Time | Expire | Stall | Outlast)
    }
}

listed! {
    /// What the language promises of a read or a write.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Mode {
        /// Nothing, unless something else orders it.
        Plain,
        /// A read acquires, and a write releases.
        Volatile,
        /// Nothing, and it relies on or changes how a collection is put together.
        Structure,
        /// It cannot race: the object guards itself, or what is read is validated before it is used.
        Unchecked,
        /// It sets an object up, before that is published.
        Initial,
    }
}

listed! {
    /// What a blocked thread waits for.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Reason {
        /// A lock, in a wait that nothing can interrupt.
        Monitor,
        Lock,
        /// Another thread to finish setting a class up.
        Initialiser,
        Notify,
        Signal,
        Element,
        Room,
        Permit,
        Barrier,
        Latch,
        Unpark,
        Input,
        Sleep,
        Task,
        Join,
        Work,
    }
}

impl Reason {
    pub(super) fn is_for_a_lock(self) -> bool {
        self <= Self::Initialiser
    }
}

/// A field, some elements of an array, a library object's state, or a lock.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    /// The object that it is part of, or 0.
    pub object: u32,
    /// The elements that it covers, if it is part of an array. Two variables may share some.
    pub span: std::ops::Range<u32>,
    /// For a library object, which of the history's `kinds` it is.
    pub kind: Option<usize>,
}

impl Event {
    pub(super) const CHANGES: u8 = 1;
    pub(super) const REFERS: u8 = 2;
    pub(super) const VISITS: u8 = 4;
    pub(super) const BEGINS: u8 = 8;
    pub(super) const GUARDS: u8 = 16;
    pub(super) const IS_NUMBER: u8 = 32;

    pub fn thread(&self) -> usize {
        self.thread.into()
    }

    pub fn site(&self) -> usize {
        self.site.into()
    }

    pub fn variable(&self) -> usize {
        self.variable as usize
    }

    /// Whether it leaves what it acts on other than it was.
    pub fn changes(&self) -> bool {
        self.flags & Self::CHANGES != 0
    }

    /// The object that it writes a reference to.
    pub fn referent(&self) -> Option<u32> {
        (self.flags & Self::REFERS != 0).then_some(self.value)
    }

    /// Whether it is the first since its thread passed a point at which a delay could be made.
    pub fn visits(&self) -> bool {
        self.flags & Self::VISITS != 0
    }

    /// Whether it is the first of a step of the exact phase.
    pub(super) fn begins_a_step(&self) -> bool {
        self.flags & Self::BEGINS != 0
    }

    /// Whether it is a *guard*: a `Block` that ends a step of the exact phase whether or not there is
    /// need to wait. The thread stays enabled, but takes no step until the variable is unlocked or,
    /// in a join, its thread has ended.
    pub(super) fn is_a_guard(&self) -> bool {
        self.flags & Self::GUARDS != 0
    }

    /// The number that it writes or compares with, unless its value is only a digest.
    pub(super) fn number(&self) -> Option<i32> {
        (self.flags & Self::IS_NUMBER != 0).then_some(self.value.cast_signed())
    }

    /// The time limit of a `Block`, in milliseconds.
    pub(super) fn limit(&self) -> Option<u32> {
        (self.value != u32::MAX).then_some(self.value)
    }
}
