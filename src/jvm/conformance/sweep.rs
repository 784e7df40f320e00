//! Calls each method of the JDK that the rules let through, to show that none reaches a thread or a
//! lock that the scheduler cannot see. A callback on such a thread, or a wait for such a lock, ends
//! the run as unsupported. Where `Specimens` has no receiver, only the static methods are called.

use super::*;

/// Calls for one run, which leave some threads waiting; and runs for one program.
const CALLS_A_RUN: usize = 40;
const RUNS_A_PROGRAM: usize = 50;
/// These end the run, or take away the console that it reports on.
const LEFT_OUT: &[&str] = &["exit", "halt", "setOut", "setErr", "setIn", "newUpdater"];

/// The statement that sweeps each method that is let through.
fn statements(kit: &Kit) -> Vec<String> {
    let catalogue = build(
        &kit.compiler,
        &[("Catalogue", include_str!("../../../tests/conformance/Catalogue.java"))],
    );
    let lets_through = instrument::lets_through(&kit.runtime.models);
    let statement = |line: &str| {
        let [owner, name, descriptor, is_static, call] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        let receiver = match call.starts_with("((") {
            true => format!("{}.class", owner.replace(['/', '$'], ".")),
            false => "null".to_owned(),
        };
        let is_wanted = lets_through([owner, name, descriptor], is_static == "true");
        (is_wanted && !LEFT_OUT.contains(&name)).then(|| {
            format!("Specimens.sweep(\"{owner}.{name}{descriptor}\", {receiver}, it -> {call});")
        })
    };
    let mut statements = Vec::from_iter(native(&catalogue, "").lines().filter_map(statement));
    statements.sort();
    statements
}

fn source(runs: &[&[String]]) -> String {
    let class = |(number, calls): (usize, &&[String])| {
        let calls = calls.join("\n");
        format!("class Run{number} {{ static void all() throws Exception {{\n{calls}\n}} }}\n")
    };
    let choose = |number| format!("if (a[0].equals(\"{number}\")) Run{number}.all();\n");
    format!(
        "class Sweep {{ public static void main(String[] a) throws Exception {{\n{}Specimens.end(); }} }}\n{}",
        String::from_iter((0..runs.len()).map(choose)),
        String::from_iter(runs.iter().enumerate().map(class)),
    )
}

#[test]
#[ignore = "it calls some thousands of methods"]
fn no_method_that_is_let_through_reaches_a_real_thread_or_lock() {
    let Some(kit) = kit().filter(|_| cfg!(target_os = "linux")) else { return };
    let statements = statements(kit);
    assert!(statements.len() > 4_000, "{}", statements.len());
    let mut faults = Vec::new();
    for runs in Vec::from_iter(statements.chunks(CALLS_A_RUN)).chunks(RUNS_A_PROGRAM) {
        let program = build(
            &kit.compiler,
            &[
                ("Sweep", &source(runs)),
                ("Specimens", include_str!("../../../tests/conformance/Specimens.java")),
            ],
        );
        with_session(kit, &program, |session| {
            let mut threads = |argument: &str| {
                let ran = run(session, argument, &Plan::new(1, Rule::PLAIN))
                    .map_err(|it| it.to_string())?;
                let lines = || ran.history.console.lines();
                if ran.history.exit.is_none() {
                    return Err(format!("{:?} after {:?}", ran.found.fate, lines().last()));
                }
                Ok(BTreeSet::from_iter(
                    lines().filter(|it| it.starts_with("thread ")).map(str::to_owned),
                ))
            };
            let usual = threads("none").unwrap();
            for (number, calls) in runs.iter().enumerate() {
                match threads(&number.to_string()) {
                    Ok(seen) if seen.is_subset(&usual) => {}
                    fault => faults
                        .push(format!("from {}: {fault:?}", calls[0].split('"').nth(1).unwrap())),
                }
            }
        });
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
