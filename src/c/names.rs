//! What to call a variable or a function, from the source and the symbols.

fn is_in_a_name(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

/// The simple name in a symbol such as `std::vector<int>::push_back(int const&)` or `count.0`.
pub fn simple(symbol: &str) -> String {
    if symbol.starts_with("operator delete") {
        return "delete".to_owned();
    } else if let Some((_, sign)) =
        symbol.split_once("::operator").or(symbol.split_once(" operator"))
    {
        let sign = sign.split(|it| is_in_a_name(it) || "( ".contains(it)).next().unwrap_or("");
        return format!("operator{sign}");
    }
    let mut depth = 0;
    let outside = String::from_iter(symbol.chars().filter(|it| {
        depth += i32::from("<([{".contains(*it)) - i32::from(">)]}".contains(*it));
        depth == 0
    }));
    let words = outside.split(|it| !is_in_a_name(it) && it != '~');
    let mut names =
        words.filter(|it| it.starts_with(|it: char| !it.is_numeric()) && *it != "const");
    names.next_back().unwrap_or_default().to_owned()
}

/// The variable or member that is used at this byte of a line. A compiler may point at any of its
/// names or signs, at the operator that changes it, or at a macro whose first argument it is.
pub fn used_at(line: &str, at: usize) -> Option<&str> {
    let (before, after) = line.split_at_checked(at)?;
    let is_prefix = !before.trim_end().ends_with(|it| is_in_a_name(it) || "])".contains(it));
    if let Some(member) = after.strip_prefix("->").or(after.strip_prefix('.')) {
        first_name(member.trim_start())
    } else if before.ends_with(['.', '>']) && !before.ends_with(" >") {
        first_name(after)
    } else if after.starts_with('(') && !is_prefix {
        None
    } else if let Some((_, cast)) =
        after.split_once("*)").filter(|it| it.0.starts_with("*(") && !it.0.contains(')'))
    {
        last_member(cast.trim_start())
    } else if is_prefix || after.starts_with(is_in_a_name) {
        last_member(after.trim_start_matches(['+', '-', '*', '(', '&', ' ']))
    } else {
        last_name(before)
    }
}

/// The object on which a line calls a method.
pub fn receiver<'a>(line: &'a str, method: &str) -> Option<&'a str> {
    let ends = [".", "->"].into_iter().filter_map(|sign| line.find(&format!("{sign}{method}(")));
    last_name(&line[..ends.min()?])
}

fn first_name(text: &str) -> Option<&str> {
    text.split(|it| !is_in_a_name(it))
        .next()
        .filter(|it| it.starts_with(|it: char| !it.is_numeric()))
}

/// The last name in the `a[i].b->c` with which the text begins.
fn last_member(text: &str) -> Option<&str> {
    let name = first_name(text)?;
    let mut depth = 0;
    let rest = text[name.len()..].trim_start_matches(|it| {
        depth += i32::from(it == '[') - i32::from(it == ']');
        depth > 0 || it == ']'
    });
    match rest.strip_prefix("->").or(rest.strip_prefix('.')) {
        Some(member) => last_member(member),
        None if rest.starts_with('(') && name.contains('_') => {
            last_member(rest[1..].trim_start_matches('&'))
        }
        None => Some(name).filter(|_| !rest.starts_with('(')),
    }
}

/// The name with which the text ends, but for subscripts and closing brackets.
fn last_name(text: &str) -> Option<&str> {
    let mut depth = 0;
    let text = text.trim_end_matches(|it| {
        depth += i32::from(it == ']') - i32::from(it == '[');
        depth > 0 || "[) \t".contains(it)
    });
    first_name(text.rsplit(|it| !is_in_a_name(it)).next()?)
}

#[cfg(test)]
#[test]
fn a_name_is_found_from_wherever_a_compiler_points() {
    for (line, name) in [
        ("q@->size + 1", "size"),
        ("q->@next->size", "next"),
        ("@q->slots[q->in] = 1", "slots"),
        ("q->slots[a[i]] @= x", "slots"),
        ("(*total)@++", "total"),
        ("@++it.count;", "count"),
        ("n = @*(int *) arg", "arg"),
        ("@atomic_load(&q->head)", "head"),
    ] {
        assert_eq!(used_at(&line.replace('@', ""), line.find('@').unwrap()), Some(name), "{line}");
    }
    assert_eq!(simple("void std::vector<a::b>::push_back<int>(int const&) const"), "push_back");
}
