//! Writes the "did you mean" help for a misspelt key or name.

/// A sentence that suggests the `known` name closest to `word` or, if none is close, lists the
/// choices.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 40;
    /// Only this many characters are compared, since edit distance is slow on long text.
    const MAX_COMPARED: usize = 64;
    let known: Vec<_> = known.into_iter().collect();
    let word: String = word.trim().to_lowercase().chars().take(MAX_COMPARED).collect();
    let close =
        known.iter().filter_map(|name| Some((typo_distance(&word, &name.to_lowercase())?, name)));
    match close.min_by_key(|(distance, _)| *distance) {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from.".to_owned(),
        None if known.len() > MAX_LISTED => {
            format!("the choices include {}.", known[..MAX_LISTED].join(", "))
        }
        None => format!("the choices are {}.", known.join(", ")),
    }
}

/// The edit distance between `word` and `name`, if they are close: the distance is small for their
/// length, or one is a whole word of the other, as `speed` is of `speed_kmh`.
fn typo_distance(word: &str, name: &str) -> Option<usize> {
    let distance = strsim::osa_distance(word, name);
    let allowed = (word.chars().count().max(name.chars().count()) / 3).clamp(1, 2);
    let is_part_of = |part: &str, whole: &str| whole.split(['_', '-', ' ']).any(|it| it == part);
    (distance <= allowed || is_part_of(word, name) || is_part_of(name, word)).then_some(distance)
}
