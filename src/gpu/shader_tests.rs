//! Passes every shader through naga, with no GPU, and holds its structs to their Rust twins.

use std::mem::offset_of;

use lifescope_core::engine::soup_card::{Lesson, Record, Seed};
use lifescope_core::life::{CatagolueSymmetry, Rule, SoupSymmetry, Topology, TruthTable};
use wgpu::naga;

use super::draw::layouts::*;
use super::engine::layouts::*;
use super::{Class, Dialect, KernelSpec, Plan, Shape, Tuning};

fn validated(source: &str) -> naga::Module {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}

fn modules() -> Vec<naga::Module> {
    let on_tiles = [SCHEDULE, include_str!("../../shaders/soup.wgsl"), include_str!("../../shaders/glue.wgsl"), STATS];
    let on_tiles = on_tiles.map(|shader| Dialect::CARD.prelude(3) + shader);
    let drawing = paint_shaders().chain([true, false].map(|extras| present_shader(extras, extras)));
    on_tiles
        .into_iter()
        .chain(drawing)
        .chain(lifescope_core::life::reference::large_tables().map(|rule| table_shader(&rule)))
        .chain([wide_shader("Bosco"), super::device::RECEIPT_SHADER.into()])
        .chain([search_shader(), super::wall_wgsl(Dialect::CARD), WALL_SHADER.into()])
        .map(|source| validated(&source))
        .collect()
}

#[test]
fn the_kernel_is_valid_for_every_family_edge_and_shape() {
    for rule in [
        "B3/S23",
        "B/S",
        "B0/S012345678",
        "B01/S2",
        "tlife",
        "W110",
        "345/2/4",
        "2/3/2",
        "/2/256H",
        "LifeHistory",
        "WireWorld",
        "JvN29",
        "B2/S34HSuper",
        "Critters",
        "PCA_4",
        "345/4/4L",
        "Phoenix",
    ] {
        let rule: Rule = rule.parse().unwrap();
        for grid in ["P0,0", "P9,9", "T9,9"] {
            let rule = rule.with_topology(Topology::parse(grid).unwrap());
            for module in Tuning::shapes().filter_map(|shape| kernel(&rule, shape)) {
                assert_eq!(module.entry_points.len(), 1);
            }
        }
    }
}

/// None for a shape that the rule never gets: a team, or more generations than its reach leaves room for.
fn kernel(rule: &Rule, shape: Shape) -> Option<naga::Module> {
    let suits_any_rule = !shape.is_team() && (shape.depth <= 8 || rule.properties().reach == 1);
    let is_possible = suits_any_rule || Plan::for_rule(rule, Class::Card, shape).unwrap().deep == shape;
    is_possible.then(|| validated(&KernelSpec::new(rule, shape).unwrap().wgsl(Dialect::CARD)))
}

fn search_shader() -> String {
    let symmetry = CatagolueSymmetry::of(SoupSymmetry::parse("D4_x4").unwrap()).unwrap();
    let tables = [3, 5].map(|divisor| TruthTable::from_fn(|index| index % divisor == 1));
    super::soup_wgsl(&tables, &symmetry.images(""), Dialect::CARD)
}

fn table_shader(rule: &Rule) -> String {
    KernelSpec::new(rule, Shape::TABLE).unwrap().wgsl(Dialect::CARD)
}

fn wide_shader(rule: &str) -> String {
    KernelSpec::new(&rule.parse().unwrap(), Tuning::LARGE_CARD.huge).unwrap().wgsl(Dialect::CARD)
}

#[test]
fn the_passes_of_a_wide_rule_are_valid() {
    for rule in [
        "Bosco",
        "R40,C256,S1,B1,NN",
        "R30,C0,S1,3,5,7,9,11,13,15,B1,3,5,7,9,11,13,15,NL",
        "R1,C3,S1,B1,NW111101111,0f3",
    ] {
        assert_eq!(validated(&wide_shader(rule)).entry_points.len(), 5);
    }
}

/// Returns the lengths of what one entry point becomes in HLSL, MSL, GLSL and SPIR-V.
fn translate(module: &naga::Module, entry: &naga::EntryPoint) -> Result<[usize; 4], Box<dyn std::error::Error>> {
    use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
    let (stage, name) = (entry.stage, entry.name.clone());
    let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default()).validate(module)?;
    let (module, info) =
        pipeline_constants::process_overrides(module, &info, Some((stage, &name)), &Default::default())?;

    // The oldest versions that lifescope may meet: FXC's shader model, macOS 11, and OpenGL 4.3.
    let (mut in_hlsl, mut in_glsl) = (String::new(), String::new());
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    let written = hlsl::Writer::new(&mut in_hlsl, &options, &Default::default()).write(&module, &info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (in_msl, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    let options = glsl::Options { version: glsl::Version::Desktop(430), ..Default::default() };
    let pipeline = glsl::PipelineOptions { shader_stage: stage, entry_point: name, multiview: None };
    glsl::Writer::new(&mut in_glsl, &module, &info, &options, &pipeline, Default::default())?.write()?;
    let in_spirv = spv::write_vec(&module, &info, &Default::default(), None)?;
    Ok([in_hlsl.len(), in_msl.len(), in_glsl.len(), in_spirv.len()])
}

#[test]
fn every_kind_of_shader_translates_to_hlsl_msl_glsl_and_spirv() {
    let mut modules = modules();
    for rule in [
        "B3/S23",
        "B01/S2:T9,9",
        "tlife:P9,9",
        "345/2/4",
        "LifeHistory",
        "WireWorld:T9,9",
        "JvN29",
        "Critters",
        "345/4/4L",
    ] {
        for shape in [Shape::new(256, 8, 2), Shape::new(128, 1, 2), Shape::TEAM] {
            modules.extend(kernel(&rule.parse().unwrap(), shape));
        }
    }
    modules.extend(["R40,C256,S1,B1,NN", "R1,C3,S1,B1,NW111101111,0f3"].map(|rule| validated(&wide_shader(rule))));
    for module in &modules {
        for entry in &module.entry_points {
            let lengths = translate(module, entry).unwrap_or_else(|error| panic!("{}: {error}", entry.name));
            assert!(lengths.iter().all(|&length| length > 50), "{}: {lengths:?}", entry.name);
        }
    }
}

#[test]
fn the_checked_in_life_kernel_is_the_one_that_cards_run() {
    let shape = Plan::for_rule(&Rule::default(), Class::Card, Tuning::LARGE_CARD.huge).unwrap().deep;
    let generated = KernelSpec::new(&Rule::default(), shape).unwrap().wgsl(Dialect::CARD);
    assert!(
        generated.trim().lines().eq(include_str!("../../shaders/generated/life.wgsl").trim().lines()),
        "update it with: lifescope shader --card > shaders/generated/life.wgsl"
    );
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
            assert!(span as usize == size_of::<$twin>() || $name.ends_with("Slice"), $name);
        };
    }
    check!("Tile", TileRecord: around columns rows stepped);
    check!("Changes", Changes: west_half east_half near_west near_east uncounted);
    check!("TileStats", TileStats: totals bounds fingerprint some_states);
    check!("Slice", SliceRecord: first_slot end_slot dispatch wake_all odd strip_rows strips_across wake_bands gap_bands
        strips_a_group unlisted);
    check!("WideSlice", WideSlice: first end records odd);
    check!("Dispatch", Dispatch: workgroups height depth strips tall_strips short_strips);
    check!("WallTile", WallTile: first_tap end_tap entries planes last_state);
    check!("Wall", WallUniform: size pitch shown pixels_a_cell columns slots);
    check!("Seed", Seed: ticket block);
    check!("Lesson", Lesson: rows kinds is_simple motion);
    check!("Record", Record: ticket generation tally);
    assert_eq!(u64::from(layout("Slot").1), SLOT_BYTES);
    check!("Recipe", SoupRecipe: keys size share fine_share);
    check!("Patch", SoupPatch: corner slot extent);
    check!("Seam", Seam: slot place first_run end_run);
    check!("Run", Run: slot layout_bits);
    check!("Painting", Painting: first_square grid_end past_offset past_size run level side gamma since_past since_log
        inverted multi_state odd trust size populations is_log_coarse shades company);
    check!("Presentation", Presentation: grid_sides background outside line edge centre_pixel centre_texel centre_cell down picture_size
        pixels_a_cell pixels_a_texel has_backdrop icon_share is_origin_up);
}
