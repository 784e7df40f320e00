//! A Gradescope autograder: two scripts, the assignment, and the cardring binary.

use std::path::PathBuf;

use zip::result::ZipResult;

use crate::platform::bundle;

/// The minor version of glibc in Ubuntu 22.04, Gradescope's default image.
const GLIBC: u32 = 35;

/// Fails, with the reason, unless `binary` can start on Gradescope's default machine.
pub fn check_binary(binary: &[u8]) -> Result<(), String> {
    const X86_64: [u8; 2] = [0x3e, 0];
    if !binary.starts_with(b"\x7fELF") || binary.get(18..20) != Some(&X86_64) {
        return Err("this is not a program for x86-64 Linux, which Gradescope runs".to_owned());
    }
    // Each version of glibc that it needs is named in its table of strings.
    let minor = |at: usize| {
        let digits = binary[at..].split(|&byte| byte == 0).nth(1)?.strip_prefix(b"GLIBC_2.")?;
        str::from_utf8(digits).ok()?.parse::<u32>().ok()
    };
    match memchr::memmem::find_iter(binary, b"\0GLIBC_2.").filter_map(minor).max() {
        Some(minor) if minor > GLIBC => {
            Err(format!("this needs glibc 2.{minor}, and Gradescope has 2.{GLIBC}"))
        }
        _ => Ok(()),
    }
}

/// The zip, from the binary and the assignment's files.
pub fn pack(binary: &[u8], assignment: &[(PathBuf, Vec<u8>)]) -> ZipResult<Vec<u8>> {
    let mut files = vec![
        ("setup.sh".to_owned(), 0o755, &include_bytes!("setup.sh")[..]),
        ("run_autograder".to_owned(), 0o755, include_bytes!("run_autograder.sh")),
        ("cardring".to_owned(), 0o755, binary),
    ];
    for (name, bytes) in assignment {
        files.push((format!("assignment/{}", name.display()), 0o644, bytes));
    }
    bundle::zip(&files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binary_that_could_not_start_there_is_refused() {
        let elf = |needs: &str| {
            [b"\x7fELF".as_slice(), &[0; 14], &[0x3e, 0], needs.replace('_', "GLIBC_").as_bytes()]
                .concat()
        };
        assert_eq!(check_binary(&elf("\0_2.2.5\0_2.34\0")), Ok(()));
        assert_eq!(
            check_binary(&elf("\0_2.34\0_2.39\0")).unwrap_err(),
            "this needs glibc 2.39, and Gradescope has 2.35"
        );
        assert!(check_binary(b"\xcf\xfa\xed\xfe a program for macOS").is_err());
    }
}
