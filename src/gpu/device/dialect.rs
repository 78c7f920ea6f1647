//! What every shader that works on tiles starts with.

/// The constants in which one adapter's shaders differ from another's.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// A column of the atlas holds 2 to this power of tiles.
    pub slot_bits: u32,
    pub workgroup_size: u32,
}

impl Dialect {
    /// What most cards get.
    pub const CARD: Self = Self { slot_bits: 14, workgroup_size: 64 };

    pub fn is_for_software(self) -> bool {
        self.workgroup_size != Self::CARD.workgroup_size
    }

    /// The start of every shader that works on tiles.
    pub fn prelude(self, planes: u32) -> String {
        let Self { slot_bits, workgroup_size } = self;
        let constants = format!("const PLANES: i32 = {planes};\nconst SLOT_BITS: u32 = {slot_bits}u;\n");
        format!(
            "{constants}const WORKGROUP_SIZE: u32 = {workgroup_size}u;\n\n{}\n",
            include_str!("../../../shaders/tiles.wgsl")
        )
    }
}
