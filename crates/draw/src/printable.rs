//! Users' text, made safe to show.

/// Spells out the characters that a terminal would obey rather than show, line ends and tabs aside.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() && c != '\n' && c != '\t')
            || reorders
            || matches!(c, '\u{fffe}' | '\u{ffff}')
        {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn escape_codes_are_spelt_out() {
        assert_eq!(super::printable("a\x1b[2J\u{9b}\u{202e}é\n"), "a\\u{1b}[2J\\u{9b}\\u{202e}é\n");
    }
}
