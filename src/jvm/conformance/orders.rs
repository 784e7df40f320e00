//! The exact phase shows the search all that threads share.

use super::*;

const ORDERS: &str = include_str!("../../../tests/conformance/Orders.java");

#[test]
fn a_complete_search_reaches_every_outcome_that_java_allows_and_no_other() {
    let Some(kit) = kit() else { return };
    let cases =
        ORDERS.lines().filter_map(|it| it.trim().strip_prefix("case \"")?.split_once("\": // "));
    with_session(kit, &build(&kit.compiler, &[("Orders", ORDERS)]), |session| {
        let outcomes = cases.clone().map(|(name, _)| {
            let (mut search, mut seen) = (Search::new(Output::All, 2_000_000), BTreeSet::new());
            while let Some(prefix) = search.next_prefix() {
                let plan = Plan { prefix: Some(prefix), ..Plan::new(1, Rule::PLAIN) };
                let history = run(session, name, &plan).unwrap().history;
                search.learn(&history);
                seen.insert(history.console);
            }
            (name, if search.coverage().complete { seen } else { ["unknown".to_owned()].into() })
        });
        let allowed = cases.map(|(name, all)| (name, all.split(' ').map(str::to_owned).collect()));
        let wrong = Vec::from_iter(outcomes.zip(allowed).filter(|(seen, allowed)| seen != allowed));
        assert_eq!(wrong, []);
    });
}
