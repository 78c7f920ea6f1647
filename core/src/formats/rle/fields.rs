//! The `key = value` fields of an RLE header.

/// Where `x = 3, y =` starts in a line. A forum's "Code: Select all" can be pasted right in front of it.
pub fn find_header(text: &str) -> Option<usize> {
    text.match_indices('=').take(4).find_map(|(equals, _)| {
        let start = text[..equals].trim_end().strip_suffix(['x', 'X'])?.len();
        let (_, value) = field(&text[start..])?;
        let rest = value.strip_prefix(|c: char| c.is_ascii_digit() || c == '-')?;
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || SEPARATORS.contains(&c));
        field(rest).filter(|(key, _)| key.eq_ignore_ascii_case("y")).map(|_| start)
    })
}

pub const SEPARATORS: [char; 4] = [',', ';', ' ', '\t'];

/// Splits `key = rest`.
pub fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    Some((key, rest.trim_start().strip_prefix('=')?.trim_start())).filter(|_| !key.is_empty())
}
