//! Formatting and rounding of names and numbers.

/// `size_over_life` as "Size over life", and `_MaxSpeed` as "Max speed".
pub fn title(name: &str) -> String {
    let mut title = String::new();
    let mut previous = '_';
    for letter in name.trim_start_matches('_').chars() {
        match letter {
            '_' => title.push(' '),
            _ if title.is_empty() => title.extend(letter.to_uppercase()),
            _ if letter.is_uppercase() && previous.is_lowercase() => {
                title.push(' ');
                title.extend(letter.to_lowercase());
            }
            _ => title.push(letter),
        }
        previous = letter;
    }
    let is_acronym = |word: &str| ["fps", "uv"].iter().any(|it| word.eq_ignore_ascii_case(it));
    let spelt = |word: &str| if is_acronym(word) { word.to_uppercase() } else { word.to_owned() };
    title.split(' ').map(spelt).collect::<Vec<_>>().join(" ")
}

/// A count with its thousands apart: 1,234,567.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// "1 particle", or "1,234 particles".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The least of 1, 2, 5, 10, 20 and so on, at any scale, that is no less than `at_least`.
pub fn round_step(at_least: f64) -> f64 {
    let decade = 10f64.powf(at_least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|step| step * decade)
        .find(|&step| step >= at_least)
        .unwrap_or(decade * 10.0)
}

/// The nearest multiple of `step`, as the short decimal that a person would type.
pub fn snapped(value: f64, step: f64) -> f64 {
    let decimals = (2.0 - step.log10().floor()).clamp(0.0, 15.0) as usize;
    // Adding zero turns -0 into 0.
    egui::emath::round_to_decimals((value / step).round() * step, decimals) + 0.0
}
