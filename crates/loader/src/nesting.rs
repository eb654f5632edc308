//! Estimates how deeply TypeScript is nested, since the crate that parses it recurses without a limit.

/// What fits on the stack that a source gets, in chained operators.
const MOST_DEPTH: usize = 20_000;

/// A bracket takes about as much stack as this many operators.
const BRACKET_DEPTH: usize = 10;

/// Runs `work` on a stack that holds the deepest source of `length` bytes that [`is_too_deep`] lets through.
pub(super) fn with_room<T>(length: usize, work: impl FnOnce() -> T) -> T {
    let room = length.saturating_mul(20 << 10).clamp(1 << 20, 192 << 20);
    stacker::maybe_grow(room, room, work)
}

/// Whether more than about 2,000 brackets are open at once, or 20,000 operators are chained on a line.
pub(super) fn is_too_deep(source: &str) -> bool {
    // The depth at each open bracket, and just inside the innermost one.
    let (mut open, mut floor, mut depth) = (Vec::new(), 0, 0);
    let mut rest = source;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '/' if rest.starts_with('*') => rest = rest[1..].split_once("*/").map_or("", |(_, after)| after),
            '/' if rest.starts_with('/') => rest = &rest[rest.find('\n').unwrap_or(rest.len())..],
            '"' | '\'' => rest = after_string(rest, character),
            '(' | '[' | '{' => {
                open.push((floor, depth));
                depth += BRACKET_DEPTH;
                floor = depth;
            }
            ')' | ']' | '}' => (floor, depth) = open.pop().unwrap_or_default(),
            ',' | ';' | '\n' => depth = floor,
            '<' | '=' | '?' => depth += BRACKET_DEPTH / 2,
            '!' | '~' | '+' | '-' | '*' | '|' | '&' | '.' => depth += 1,
            _ => {}
        }
        if depth > MOST_DEPTH {
            return true;
        }
    }
    false
}

/// A quote in a template or a pattern looks like the start of a string, so one ends with its line at the latest.
fn after_string(text: &str, quote: char) -> &str {
    let mut is_escaped = false;
    let is_end = |character: char| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        !was_escaped && (character == quote || character == '\n')
    };
    text.split_once(is_end).map_or("", |(_, after)| after)
}

#[cfg(test)]
mod tests {
    use super::is_too_deep;

    #[test]
    fn refuses_each_kind_of_deep_nesting() {
        for opening in ["(", "[\n", "{a:", "Array<", "!", "a=>", "a?b:", "(')'+"] {
            assert!(is_too_deep(&opening.repeat(100_000)), "{opening}");
            assert!(!is_too_deep(&opening.repeat(500)), "{opening}");
        }
    }

    #[test]
    fn accepts_what_is_only_long() {
        for part in ["f(a < b);", "x = 1\n", "[-1.5],", "'(\\'(',", "// (\n", "/* ( */"] {
            assert!(!is_too_deep(&part.repeat(100_000)), "{part}");
        }
    }
}
