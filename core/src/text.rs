//! Text that is shown to people, or typed by them.

use std::fmt::Display;

/// Makes text from a file safe for one line of a terminal, a title or a comment.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|character| match character {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
            _ if character.is_control() => char::REPLACEMENT_CHARACTER,
            _ => character,
        })
        .collect()
}

/// The start of `text`, printable and at most `characters` long, for quoting in a message.
pub fn excerpt(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// Writes a number as 1,234,567.
pub fn grouped(number: &impl Display) -> String {
    let plain = number.to_string();
    let (sign, unsigned) = plain.split_at(usize::from(plain.starts_with('-')));
    let (whole, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
    let mut text = sign.to_owned();
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text + rest
}

/// A whole number as people type it: `1,000,000`, `1e6`, `10^6` or `2^20`.
pub fn whole_number(text: &str) -> Option<i128> {
    let text: String = text.chars().filter(|c| !matches!(c, ',' | '_' | ' ')).collect();
    let text = text.replace('−', "-").to_lowercase();
    let (sign, digits) = text.strip_prefix('-').map_or((1, text.as_str()), |rest| (-1, rest));
    let number = |digits: &str| digits.parse::<u64>().ok().map(i128::from);
    let size = match (digits.split_once('^'), digits.split_once('e')) {
        (Some((base, power)), _) => number(base)?.checked_pow(power.parse().ok()?)?,
        (_, Some((factor, power))) => number(factor)?.checked_mul(10_i128.checked_pow(power.parse().ok()?)?)?,
        _ => number(digits)?,
    };
    Some(sign * size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_made_harmless() {
        assert_eq!(printable("a\x1b[2J\nb\u{9b}\u{202e}größe 生命"), "a\u{fffd}[2J b\u{fffd}\u{fffd}größe 生命");
    }

    #[test]
    fn excerpts_end_between_characters() {
        assert_eq!(excerpt("生命游戏", 2), "生命…");
        assert_eq!(excerpt("生命", 2), "生命");
    }

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for (text, value) in [("1,000", 1000), (" -7 ", -7), ("2^40", 1 << 40), ("3E6", 3_000_000), ("-10^2", -100)] {
            assert_eq!(whole_number(text), Some(value), "{text}");
        }
        for text in ["", "-", "1.5", "2^999", "1e99", "ten", "2^-1", "--1"] {
            assert_eq!(whole_number(text), None, "{text}");
        }
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        let written = [0, 999, 1000, -123_456, 1_234_567].map(|number| grouped(&number));
        assert_eq!(written, ["0", "999", "1,000", "-123,456", "1,234,567"]);
        assert_eq!(grouped(&1234.5678), "1,234.5678");
    }
}
