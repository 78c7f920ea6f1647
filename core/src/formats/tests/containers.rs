use std::io::{Cursor, Write};

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use super::*;

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn gzip_members_are_joined_and_padding_is_allowed() {
    let (head, tail) = GLIDER.split_at(45);
    assert_eq!(read([gzip(head), gzip(tail), vec![0; 9]].concat()).pattern.cells, glider());
}

#[test]
fn damaged_gzip_is_refused() {
    let whole = gzip(GLIDER);
    for length in 2..whole.len() {
        assert!(refusal(&whole[..length]).contains("the gzip data is"), "{length}");
    }
    let mut wrong_checksum = whole.clone();
    wrong_checksum[whole.len() - 6] ^= 1;
    assert!(refusal(wrong_checksum).contains("corrupt"));
}

#[test]
fn bombs_are_refused() {
    assert!(refusal(gzip(vec![b'b'; 1 << 20]).repeat(257)).contains("inflates past the limit of 256.0 MiB"));
    assert!(refusal((0..5).fold(GLIDER.as_bytes().to_vec(), |inner, _| gzip(inner))).contains("nested past the limit"));
}

#[test]
fn a_zip_opens_its_only_pattern() {
    let preview = encoded(RgbaImage::new(2, 2), ImageFormat::Png);
    let others = [("readme.txt", b"Enjoy".as_slice()), ("build.lua", GLIDER.as_bytes()), ("preview.png", &preview)];
    let pattern = gzip(GLIDER);
    assert_eq!(read(zip(&[&others[..], &[("in/glider.gz", &pattern)]].concat())).pattern.cells, glider());
    assert_eq!(refusal(zip(&others[..2])), "sample: the zip archive holds no pattern");
}

#[test]
fn a_zip_of_several_patterns_offers_them() {
    let archive = zip(&[("a/glider.rle", GLIDER.as_bytes()), ("bad.rle", b"x = 1, y = 1\n?!")]);
    let error = read_with(&archive, &ReadOptions::default()).unwrap_err();
    assert_eq!(error.choices().unwrap(), ["a/glider.rle", "bad.rle"]);
    let entry = |name: &str| read_with(&archive, &ReadOptions { entry: Some(name.into()), ..ReadOptions::default() });
    assert_eq!(entry("glider.rle").unwrap().pattern.cells, glider());
    assert!(entry("bad.rle").unwrap_err().to_string().starts_with("sample: bad.rle: line 2: "));
    assert!(entry("other").unwrap_err().to_string().contains("no entry \"other\""));
    assert!(refusal(&archive[..archive.len() - 30]).contains("truncated"));
}

#[test]
fn dark_opaque_pixels_are_alive() {
    let mut picture = RgbaImage::from_pixel(130, 70, Rgba([255; 4]));
    picture.put_pixel(0, 0, Rgba([127, 127, 127, 255]));
    picture.put_pixel(129, 69, Rgba([255, 0, 0, 255]));
    picture.put_pixel(1, 0, Rgba([128, 128, 128, 255]));
    picture.put_pixel(2, 0, Rgba([0, 0, 0, 0]));
    let expected = live(&[(0, 0), (129, 69)]);
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp] {
        let bytes = encoded(picture.clone(), format);
        assert_eq!(read(&bytes).pattern.cells, expected, "{format:?}");
        assert!(refusal(&bytes[..bytes.len() / 2]).contains("truncated or corrupt"), "{format:?}");
    }
    let deep_grey = DynamicImage::from(picture).into_luma_alpha16();
    assert_eq!(read(encoded(deep_grey, ImageFormat::Png)).pattern.cells, expected);
    assert!(refusal(b"\xff\xd8\xff\xe0").contains("JPEG"));
}

#[test]
fn a_rule_in_a_zip_outranks_the_built_in_one_and_alone_is_offered_as_a_rule() {
    let rule = b"@RULE WireWorld\n@TABLE\nn_states:9\nneighborhood:oneDimensional\nsymmetries:none\n";
    let entries = [("in/WireWorld.rule", rule.as_slice()), ("a.rle", b"x = 1, y = 1, rule = WireWorld\nH!")];
    assert_eq!(read(zip(&entries)).pattern.rule.states(), 9);
    let error = read_with(zip(&entries[..1]), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.rule().map(crate::life::Rule::states), Some(9));
}
