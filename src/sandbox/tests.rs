//! Each promise of confinement, tried against folders and listeners that the test makes.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use super::child::Output;
use super::*;
use crate::util::disk::files_under;

/// Says whether a protection can be tested here. Where `CI` is set, it must be.
fn holds(protection: bool) -> bool {
    assert!(protection || std::env::var_os("CI").is_none(), "CI must have every protection");
    if !protection {
        eprintln!("skipped: this system lacks the protection");
    }
    protection
}

fn sh_within(script: &str, limits: Limits) -> Output {
    Command::shell(script, Scratch::new().unwrap().path()).limits(limits).run().unwrap()
}

fn sh(script: &str) -> Output {
    sh_within(script, Limits::default())
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap().trim_end()
}

/// A folder that anybody may use, so that only our confinement keeps a program out.
fn open_folder() -> Scratch {
    let folder = Scratch::new().unwrap();
    fs::set_permissions(folder.path(), Permissions::from_mode(0o777)).unwrap();
    fs::write(folder.path().join("marks"), "secret").unwrap();
    fs::set_permissions(folder.path().join("marks"), Permissions::from_mode(0o666)).unwrap();
    folder
}

fn wait_until_dead(pid: &str) {
    let alive = || {
        let state = std::process::Command::new("ps").args(["-o", "state=", "-p", pid]).output();
        state.unwrap().stdout.trim_ascii().first().is_some_and(|&state| state != b'Z')
    };
    let died = (0..1000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        !alive()
    });
    assert!(died, "process {pid} is still alive");
}

#[test]
fn status_and_both_streams_are_captured() {
    let outcome = sh("echo out; echo err >&2; exit 3");
    assert_eq!(
        (outcome.end, text(&outcome.stdout), text(&outcome.stderr)),
        (End::Exited(3), "out", "err")
    );
    assert_eq!(sh("kill -s SEGV $$").end.to_string(), "was killed by SIGSEGV");
}

#[test]
fn a_missing_program_is_named() {
    let error = Command::new("/no/such/tool", Scratch::new().unwrap().path()).run().unwrap_err();
    assert!(error.to_string().starts_with("cannot start /no/such/tool"), "{error}");
}

#[test]
fn our_environment_is_not_passed_on() {
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    assert_eq!(text(&sh("echo ${CARGO_MANIFEST_DIR-unset}").stdout), "unset");
}

#[test]
fn another_folder_cannot_be_read_unless_granted() {
    if !holds(Protections::here().files) {
        return;
    }
    let (other, own) = (open_folder(), Scratch::new().unwrap());
    let look = Command::shell(r#"ls "$1"; cat "$1/marks""#, own.path()).arg(other.path());
    assert_eq!(text(&look.run().unwrap().stdout), "");
    assert_eq!(text(&look.read(other.path()).run().unwrap().stdout), "marks\nsecret");
}

#[test]
fn only_the_own_folder_can_be_changed() {
    if !holds(Protections::here().files && Protections::here().network) {
        return;
    }
    let (other, own) = (open_folder(), Scratch::new().unwrap());
    let script =
        r#"echo a > mine; cd "$1"; touch new; echo b >> marks; chmod 0 marks; rm -f marks"#;
    Command::shell(script, own.path()).arg(other.path()).read(other.path()).run().unwrap();
    let marks = other.path().join("marks");
    assert_eq!(fs::read_to_string(own.path().join("mine")).unwrap(), "a\n");
    assert_eq!(fs::read_to_string(&marks).unwrap(), "secret");
    assert_eq!(marks.metadata().unwrap().permissions().mode() & 0o777, 0o666);
    assert_eq!(files_under(other.path()).collect::<Vec<_>>(), [marks]);
}

#[test]
fn a_tool_in_a_private_folder_runs_and_is_still_confined() {
    if !holds(Protections::here().files) {
        return;
    }
    let (private, other, own) = (open_folder(), open_folder(), Scratch::new().unwrap());
    fs::set_permissions(private.path(), Permissions::from_mode(0o700)).unwrap();
    let script = r#"cat "$1/marks" "$2/marks"; grep CapEff /proc/self/status"#;
    let command = Command::shell(script, own.path()).args([private.path(), other.path()]);
    let outcome = command.read(private.path()).run().unwrap();
    assert_eq!(text(&outcome.stdout), "secretCapEff:\t0000000000000000");
    let private = tempfile::tempdir().unwrap();
    fs::set_permissions(private.path(), Permissions::from_mode(0o700)).unwrap();
    Command::shell("true", own.path()).read(private.path()).run().unwrap();
    assert!(!Protections::here().own_user, "the program kept our user, and that must be recorded");
}

#[test]
fn under_root_a_program_is_another_user() {
    let ours = rustix::process::geteuid();
    let is_ours = text(&sh("id -u").stdout) == ours.as_raw().to_string();
    assert!(if ours.is_root() { !is_ours || !Protections::here().own_user } else { is_ours });
}

#[test]
fn a_folder_that_is_being_emptied_can_be_shared_and_handed_over() {
    let (busy, own) = (Scratch::new().unwrap(), Scratch::new().unwrap());
    let child = Command::shell("cat", own.path()).spawn().unwrap();
    std::thread::scope(|scope| {
        let churn = scope.spawn(|| {
            for _ in 0..300 {
                let part = Scratch::inside(busy.path()).unwrap();
                (0..10).for_each(|n| fs::write(part.path().join(n.to_string()), "").unwrap());
            }
        });
        while !churn.is_finished() {
            busy.publish().and_then(|()| child.hand_over(busy.path())).unwrap();
        }
    });
}

#[test]
fn a_loopback_listener_cannot_be_reached() {
    if !holds(Protections::here().network) {
        return;
    }
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let ports = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let outcome = sh(&format!(
        "bash -c 'echo hi > /dev/tcp/127.0.0.1/{}; echo hi > /dev/udp/127.0.0.1/{}'",
        ports.0, ports.1
    ));
    assert_eq!(text(&outcome.stderr).matches("socket: Operation not permitted").count(), 2);
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(udp.recv(&mut [0; 8]).unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn the_grader_cannot_be_signalled() {
    if holds(Protections::here().signals || Protections::here().own_user) {
        assert_eq!(sh("kill -0 $PPID").end, End::Exited(1));
    }
}

#[test]
fn a_child_that_holds_the_output_does_not_delay_the_end_and_is_killed() {
    let outcome = sh("sleep 600 & echo $!");
    assert_eq!(outcome.end, End::Exited(0));
    wait_until_dead(text(&outcome.stdout));
}

#[test]
fn a_program_cannot_leave_its_group() {
    if holds(Protections::here().network) {
        assert!(text(&sh("setsid true").stderr).ends_with("Operation not permitted"));
    }
}

#[test]
fn dropping_the_handle_kills_everything() {
    let folder = Scratch::new().unwrap();
    let mut child = Command::shell("sleep 600 & echo $!; wait", folder.path()).spawn().unwrap();
    let pid = child.read_line().unwrap().unwrap();
    drop(child);
    wait_until_dead(&pid);
}

#[test]
fn each_limit_stops_a_program_and_is_named() {
    let (usual, moment) = (Limits::default(), Duration::from_millis(100));
    let cases = [
        ("while :; do :; done", Limits { cpu: moment, ..usual }, Limit::Cpu),
        ("sleep 600", Limits { wall: moment, ..usual }, Limit::Wall),
        (
            "x=$(head -c 40000000 /dev/zero | tr '\\0' x); sleep 600",
            Limits { memory: 20 << 20, ..usual },
            Limit::Memory,
        ),
        (
            "for i in 1 2 3 4 5 6 7 8 9; do sleep 600 & done; wait",
            Limits { threads: 8, ..usual },
            Limit::Threads,
        ),
        ("yes", Limits { output: 1 << 20, ..usual }, Limit::Output),
        ("yes > file; true", Limits { disk: 1 << 20, ..usual }, Limit::Disk),
        (
            "i=0; while :; do i=$((i+1)); : > $i; done",
            Limits { disk: 1 << 20, ..usual },
            Limit::Disk,
        ),
    ];
    for (script, limits, limit) in cases {
        let outcome = sh_within(script, limits);
        assert_eq!(outcome.end, End::Exceeded(limit), "{script}");
        assert!(outcome.stdout.len() < 2 << 20, "{script}");
    }
}

#[test]
fn a_long_lived_program_gets_its_limits_afresh_for_each_job() {
    let folder = Scratch::new().unwrap();
    let limits = Limits { output: 10, ..Limits::default() };
    let mut child = Command::shell("cat", folder.path()).limits(limits).spawn().unwrap();
    for _ in 0..3 {
        child.renew();
        child.send("12345678\n");
        assert_eq!(child.read_line().unwrap().as_deref(), Ok("12345678"));
    }
    child.send("123");
    assert_eq!(child.read_line().unwrap(), Err(End::Exceeded(Limit::Output)));
}

#[test]
fn a_terminal_is_a_terminal_and_does_not_echo() {
    let folder = Scratch::new().unwrap();
    let command = Command::shell("test -t 0 && test -t 1 && read x && echo got $x", folder.path());
    let mut child = command.clone().terminal(true).spawn().unwrap();
    child.send("4\n");
    assert_eq!(child.wait().unwrap().stdout, b"got 4\n");
    assert_eq!(command.run().unwrap().end, End::Exited(1));
}

#[test]
fn a_missing_protection_is_said() {
    let all =
        Protections { files: true, network: true, signals: true, threads: true, own_user: false };
    assert_eq!(all.missing(), [""; 0]);
    let none = Protections { files: false, network: false, signals: false, threads: false, ..all };
    assert_eq!(none.missing().len(), 4);
}
