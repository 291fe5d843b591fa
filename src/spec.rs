//! The syntax that games and players share on the command line: `name:key=value,key="a, b"`.

/// Reads `key=value` pairs with commas between them. A value in quotes may hold commas.
pub fn settings(text: &str) -> Result<Vec<(String, String)>, String> {
    let (mut pairs, mut rest) = (Vec::<(String, String)>::new(), text);
    loop {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        if rest.is_empty() {
            return Ok(pairs);
        }
        let (key, after_key) = rest.split_at(rest.find(['=', ',']).unwrap_or(rest.len()));
        let key = key.trim();
        let Some(after_key) = after_key.strip_prefix('=').filter(|_| !key.is_empty()) else {
            let item = rest.split(',').next().unwrap_or(rest);
            return Err(format!("`{item}` is not a name and a value: write `name=value`"));
        };
        let value;
        (value, rest) = split_value(key, after_key.trim_start())?;
        if pairs.iter().any(|(known, _)| known == key) {
            return Err(format!("`{key}` is set twice"));
        }
        pairs.push((key.into(), value.into()));
    }
}

/// The value at the start of `text`, and what follows it.
fn split_value<'t>(key: &str, text: &'t str) -> Result<(&'t str, &'t str), String> {
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        let (value, rest) = text.split_once(',').unwrap_or((text, ""));
        return Ok((value.trim_end(), rest));
    };
    let Some((value, rest)) = text[1..].split_once(quote) else {
        return Err(format!("the value of `{key}` has no closing {quote}"));
    };
    if !rest.trim_start().is_empty() && !rest.trim_start().starts_with(',') {
        return Err(format!("a comma must follow the quoted value of `{key}`"));
    }
    Ok((value, rest))
}

/// Splits a game into its name or path, and its options. A colon inside a path, as in `C:\`, is
/// told by the slash or the extension that follows it before any `=`.
pub(crate) fn split_options(game: &str) -> (&str, &str) {
    let starts_options = |&(at, _): &(usize, &str)| {
        let key = game[at + 1..].split('=').next().unwrap_or("");
        !key.contains(['/', '\\', '.', ':'])
    };
    let colon = game.match_indices(':').find(starts_options);
    colon.map_or((game, ""), |(at, _)| (&game[..at], &game[at + 1..]))
}

/// The known name that `typed` most likely stands for, if any is close.
pub fn nearest<'n>(typed: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| {
        let part = typed.len() > 2 && (name.contains(&typed) || typed.starts_with(name));
        strsim::normalized_damerau_levenshtein(&typed, name).max(if part { 0.55 } else { 0.0 })
    };
    let scored = known.into_iter().map(|name| (likeness(name), name));
    scored
        .filter(|&(score, _)| score >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_told_from_paths() {
        for (game, parts) in [
            ("go", ("go", "")),
            ("go:size=13,komi=6.5", ("go", "size=13,komi=6.5")),
            ("go:13", ("go", "13")),
            (r"C:\games\my.game", (r"C:\games\my.game", "")),
            (r"C:\games\my.game:size=3", (r"C:\games\my.game", "size=3")),
            ("C:my.game", ("C:my.game", "")),
            ("12:30/a:b.game:n=1.5", ("12:30/a:b.game", "n=1.5")),
        ] {
            assert_eq!(split_options(game), parts);
        }
    }

    #[test]
    fn values_may_be_quoted() {
        let pairs = settings(r#" a = 1, cmd="x --y=1,2" ,b='',c=gnugo --mode gtp,"#).unwrap();
        let pairs: Vec<_> =
            pairs.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        assert_eq!(pairs, [("a", "1"), ("cmd", "x --y=1,2"), ("b", ""), ("c", "gnugo --mode gtp")]);
        for (text, error) in
            [("a", "name=value"), ("=1", "name=value"), ("a=1,a=2", "twice"), ("a='1", "closing")]
        {
            assert!(settings(text).unwrap_err().contains(error), "{text}");
        }
    }
}
