//! Text as people paste it.

/// Takes off what comes along with a pasted position: quotes, a `FEN` tag, invisible characters
/// and typographic dashes. Every run of white space becomes one space.
pub(crate) fn tidy(text: &str) -> String {
    let plain = text.chars().filter_map(|c| match c {
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        _ => Some(c),
    });
    let spaced = plain.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
    let text = unquote(&spaced);
    let tag = text.strip_prefix('[').and_then(|tag| tag.strip_suffix(']')).map_or(text, str::trim);
    let after_label = strip_prefix_in_any_case(tag, "fen")
        .filter(|rest| rest.starts_with([' ', '"', ':']))
        .map(|rest| unquote(rest.trim_start_matches([' ', ':'])))
        // A row or a player may be spelt `fen` too, but a position follows only a label.
        .filter(|rest| rest.split([' ']).next().is_some_and(|first| !first.contains('=')))
        .filter(|rest| rest.matches('/').count() > 2 || rest.matches(':').count() > 1);
    after_label.unwrap_or(text).to_owned()
}

fn unquote(text: &str) -> &str {
    let quote = |c| matches!(c, '"' | '\'' | '`' | '“' | '”' | '„' | '‘' | '’' | '«' | '»');
    text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)).map_or(text, str::trim)
}

pub(crate) fn strip_prefix_in_any_case<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A piece of the user's text for a message: in backticks, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// The index of `wanted` among `names`. Letter case matters only where it tells names apart.
pub(crate) fn find_name<'n>(
    names: impl Iterator<Item = &'n str> + Clone,
    wanted: &str,
) -> Option<usize> {
    let lower = wanted.to_lowercase();
    let alike = names.clone().enumerate().filter(|(_, name)| name.to_lowercase() == lower);
    names.into_iter().position(|name| name == wanted).or_else(|| only(alike).map(|(at, _)| at))
}

/// The item, if there is exactly one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::tidy;

    #[test]
    fn pasted_text_is_tidied() {
        for (pasted, clean) in [
            ("\u{feff} a\u{a0} b\t–\r\n", "a b -"),
            ("“B:W1:B2”", "B:W1:B2"),
            ("[FEN \"B:W1:B2\"]", "B:W1:B2"),
            ("FEN: 8/8/8/8 w", "8/8/8/8 w"),
            ("fen First", "fen First"),
            ("Fen pile=3", "Fen pile=3"),
        ] {
            assert_eq!(tidy(pasted), clean);
        }
    }
}
