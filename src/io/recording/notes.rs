//! What the comments above a table say about it. They come in lower case.

use super::Unit;
use crate::io::table::parse_number;

/// The number in a line such as `# framerate: 25 fps`, or else in `25 fps` or `fps: 25`.
pub(super) fn frame_rate(notes: &[String]) -> Option<f64> {
    let number = |word: &str| parse_number(word.trim_end_matches(|symbol: char| !symbol.is_ascii_digit()));
    let around = |word: &'static str| notes.iter().filter_map(move |note| note.split_once(word));
    let mut stated = ["framerate", "frame rate", "frame_rate"].into_iter().flat_map(around);
    stated.find_map(|(_, after)| words(after).find_map(number)).or_else(|| {
        let beside =
            |(before, after)| words(before).next_back().and_then(number).or_else(|| number(words(after).next()?));
        around("fps").find_map(beside)
    })
}

/// The unit in a line such as `# unit: cm`, `# x/cm y/cm` or `#X,Y,Z: the agents coordinates (in metres)`.
pub(super) fn unit(note: &str) -> Option<Unit> {
    let words: Vec<_> = note.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let subjects = ["x", "unit", "units", "coordinates", "positions"];
    let about_positions = words.iter().any(|word| subjects.contains(word));
    let introduces = |word| subjects.contains(&word) || (word == "in" && about_positions);
    words.windows(2).filter(|pair| introduces(pair[0])).find_map(|pair| pair[1].parse().ok())
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = text.split(|symbol: char| symbol.is_whitespace() || ":=;#\"".contains(symbol));
    words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty())
}
