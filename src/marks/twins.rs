//! Work that is byte for byte the same as somebody else's.

use std::collections::BTreeMap;

use crate::grade::{Cover, Header, Store};
use crate::util::text::digest;

/// By student id, the others who handed in the same source, whatever its files are called. Work
/// with no source is compared whole. Those who handed one piece of work in together are not twins.
pub fn find(store: &Store, header: &Header, class: &[Cover]) -> BTreeMap<String, Vec<String>> {
    let mut alike: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for Cover { student, work } in class {
        let sources = store.handed_in(&student.id);
        let mut digests = Vec::from_iter(sources.sources().map(|it| digest(it.1)));
        digests.sort();
        if let Some(key) = Some(digests.concat()).filter(|it| !it.is_empty()).or(work.clone()) {
            alike.entry(key).or_default().push(&student.id);
        }
    }
    let (entries, mut twins) = (header.entry_of_each(), BTreeMap::new());
    for group in alike.values() {
        for &id in group {
            let others = group.iter().filter(|&&it| entries.get(it) != entries.get(id));
            twins.insert(id.clone(), others.map(|&it| it.clone()).collect());
        }
    }
    twins
}
