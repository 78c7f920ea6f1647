//! Passes every shader through naga, with no GPU, and holds its structs to their Rust twins.

use std::mem::offset_of;

use wgpu::naga;

use super::atlas::{Marks, TileCensus};
use super::draw::layouts::{Painting, View, paint_shaders, present_shader};
use super::glue::{Run, Seam};
use super::passes::SliceRecord;
use super::slots::TileRecord;
use super::transfer::{SoupPatch, SoupRecipe};
use super::{Dialect, KernelSpec, Tuning, census};

fn validated(source: &str) -> naga::Module {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}

fn modules() -> Vec<naga::Module> {
    let on_tiles = [
        include_str!("../../shaders/schedule.wgsl"),
        include_str!("../../shaders/soup.wgsl"),
        include_str!("../../shaders/glue.wgsl"),
        census::SHADER,
    ];
    let on_tiles = on_tiles.map(|shader| Dialect::CARD.prelude(3) + shader);
    let drawing = paint_shaders().into_iter().chain([present_shader(true)]);
    on_tiles.into_iter().chain(drawing).map(|source| validated(&source)).collect()
}

#[test]
fn the_kernel_is_valid_for_every_family_edge_and_shape() {
    let rules = [
        "B3/S23",
        "B/S",
        "B0/S012345678",
        "B01/S2:P9,9",
        "tlife:T9,9",
        "W110",
        "345/2/4",
        "2/3/2",
        "/2/256H",
        "LifeHistory",
    ];
    for (rule, shape) in rules.into_iter().zip(Tuning::shapes().cycle()) {
        assert_eq!(
            validated(&KernelSpec::new(&rule.parse().unwrap(), shape).wgsl(Dialect::CARD)).entry_points.len(),
            1
        );
    }
}

#[test]
fn each_wgsl_struct_has_the_layout_of_its_rust_twin() {
    let modules = modules();
    let layout = |name: &str| {
        let mut types = modules.iter().flat_map(|module| module.types.iter());
        let (_, found) = types.find(|(_, kind)| kind.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        (members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect::<Vec<_>>(), *span)
    };
    macro_rules! check {
        ($name:literal, $twin:ty: $($field:ident)+) => {
            let (members, span) = layout($name);
            assert_eq!(members, [$((stringify!($field).to_owned(), offset_of!($twin, $field))),+]);
            assert!(span as usize == size_of::<$twin>() || $name == "Slice", $name);
        };
    }
    check!("Tile", TileRecord: around columns rows stepped);
    check!("Marks", Marks: anywhere near_west near_east uncounted);
    check!("Census", TileCensus: totals bounds fingerprint);
    check!("Slice", SliceRecord: first_slot end_slot dispatch wake_all odd strip_rows strips_across reach);
    check!("Recipe", SoupRecipe: keys size share);
    check!("Patch", SoupPatch: corner slot extent);
    check!("Seam", Seam: slot place first_run end_run);
    check!("Run", Run: slot layout_bits);
    check!("Painting", Painting: first_square grid_end past_offset past_size past_scale level side faintest cooling fading
        inverted multi_state odd);
    check!("View", View: grid_sides background outside line edge centre_pixel centre_texel centre_cell down picture_size
        pixels_a_cell pixels_a_texel has_backdrop);
}
