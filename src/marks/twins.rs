//! Work that is byte for byte the same as somebody else's.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::grade::{Cover, Header, Store};
use crate::util::text::digest;

/// By student id, the others who handed in the same source, whatever its files are called. Work
/// with no source is compared whole. Those who handed one piece of work in together are not twins.
pub fn find(store: &Store, header: &Header, class: &[Cover]) -> BTreeMap<String, Vec<String>> {
    let key = |Cover { student, work }: &Cover| {
        let digests =
            store.handed_in(&student.id).sources().map(|it| digest(it.1)).sorted().join("");
        Some(digests).filter(|it| !it.is_empty()).or(work.clone())
    };
    let alike = class.iter().filter_map(|it| Some((key(it)?, &it.student.id))).into_group_map();
    let (entries, mut twins) = (header.entry_of_each(), BTreeMap::new());
    for group in alike.values() {
        for &id in group {
            let others = group.iter().filter(|&&it| entries.get(it) != entries.get(id));
            twins.insert(id.clone(), others.map(|&it| it.clone()).collect());
        }
    }
    twins
}
