//! `--sweep NAME=VALUES`.

use super::report::Failure;

const MOST_VALUES: usize = 100;

/// The name and the values of `--sweep NAME=1,2,5..9`. `example` is shown after a mistake.
pub fn read(text: &str, example: &str) -> Result<(String, Vec<String>), Failure> {
    let refusal = |why: &str| Failure::usage(&format!("in --sweep: {why}, as in {example}"));
    let (name, list) = text.split_once('=').unwrap_or((text, ""));
    let mut values = Vec::new();
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let whole = |text: &str| text.trim().parse::<i64>().ok();
        match item.split_once("..").and_then(|(from, to)| whole(from).zip(whole(to))) {
            Some((from, to)) if from > to => return Err(refusal("a range goes upwards")),
            Some((from, to)) => {
                values.extend((from..=to).take(MOST_VALUES + 1).map(|it| it.to_string()))
            }
            None => values.push(item.into()),
        }
    }
    if name.trim().is_empty() || name.contains(',') || values.is_empty() {
        return Err(refusal("give one name and its values"));
    }
    if values.len() > MOST_VALUES {
        return Err(refusal(&format!("give at most {MOST_VALUES} values")));
    }
    Ok((name.trim().into(), values))
}
