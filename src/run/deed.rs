//! What a thread did to a variable or a collection, in the words of its source.

use crate::schedule::Action;

#[derive(Clone, Copy, Debug)]
pub struct Deed {
    /// Its place among the events of all threads.
    pub at: usize,
    pub thread: usize,
    pub site: usize,
    pub kind: DeedKind,
    /// A number for what it was done to. `None` for a static field or method.
    pub object: Option<usize>,
    /// Whether several threads use that, not counting the main one.
    pub is_shared: bool,
}

/// What a deed is for, as far as the name of the method that it calls tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeedKind {
    Add,
    Remove,
    Replace,
    /// Gets one element.
    Pick,
    /// Goes through the elements.
    Browse,
    Shuffle,
    ReadField,
    WriteField,
    ReadInput,
    Start,
    Join,
    Other,
}

impl DeedKind {
    pub(super) fn of(action: &Action) -> Self {
        let (owner, name) = match action {
            Action::Read(_) => return Self::ReadField,
            Action::Write(_) | Action::WriteMemory => return Self::WriteField,
            Action::ReadElement => return Self::Pick,
            Action::WriteElement => return Self::Replace,
            Action::Call { owner, name, .. } => (owner.as_deref(), name),
            _ => return Self::Other,
        };
        // The verb of `removeFirst` is `remove`.
        match name.split(char::is_uppercase).next().unwrap_or(name) {
            "add" | "offer" | "push" => Self::Add,
            "remove" | "poll" | "take" | "pop" => Self::Remove,
            "set" => Self::Replace,
            "get" => Self::Pick,
            "iterator" | "stream" => Self::Browse,
            "shuffle" => Self::Shuffle,
            "read" | "lines" => Self::ReadInput,
            "next" if owner == Some("Scanner") => Self::ReadInput,
            "start" | "execute" | "submit" => Self::Start,
            _ if name == "join" || name == "awaitTermination" => Self::Join,
            _ => Self::Other,
        }
    }

    pub fn changes(self) -> bool {
        matches!(self, Self::Add | Self::Remove | Self::Replace | Self::WriteField)
    }

    pub fn looks(self) -> bool {
        matches!(self, Self::Pick | Self::Browse)
    }
}
