//! SOURCE: a file, standard input, a built-in pattern, an apgcode, a soup or one of Catagolue's seeds.

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use lifescope_core::formats::{self, Loaded, ReadError, ReadOptions, apgcode};
use lifescope_core::library;
use lifescope_core::life::{
    About, CatagolueSymmetry, EngineError, Finder, Pattern, Rule, RuleError, Soup, SoupSymmetry, SoupTexture, Start,
    Topology,
};
use lifescope_core::session::file_name;
use lifescope_core::text::printable;
use lifescope_core::tour::Script;

use super::{Outcome, console, values};

/// A subcommand that needs a source says so with `#[command(group = SourceArguments::required())]`.
#[derive(Args)]
pub struct SourceArguments {
    /// A pattern file, - for standard input, a built-in pattern's name, or an apgcode
    #[arg(value_hint = ValueHint::AnyPath)]
    source: Option<PathBuf>,
    /// Start from random cells, on a torus of this size unless --rule names a grid
    #[arg(long, value_name = "WxH", value_parser = values::size, group = "made", conflicts_with_all = ["source", "entry"])]
    soup: Option<[u32; 2]>,
    /// Start from the 16x16 soup of one of Catagolue's seeds, such as k_abc17, on the unbounded plane
    #[arg(long, value_name = "TEXT", group = "made", conflicts_with_all = ["source", "entry", "density", "seed", "texture", "picture"])]
    catagolue_seed: Option<String>,
    /// The share of the soup's cells that are alive [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = values::density, requires = "soup", conflicts_with = "source")]
    density: Option<f64>,
    /// Which soup; a seed gives the same cells everywhere [default: 0]
    #[arg(long, value_name = "N", requires = "soup", conflicts_with = "source")]
    seed: Option<u64>,
    /// Make the soup symmetric, by Catagolue's names: C2_1, C4_4, D2_+1, D4_x4, D8_1 and so on [default: C1]
    #[arg(long, value_name = "NAME", value_parser = SoupSymmetry::parse, requires = "made", conflicts_with = "source")]
    symmetry: Option<SoupSymmetry>,
    /// Vary the soup's density from place to place, up to --density
    #[arg(long, value_name = "NAME", requires = "soup", conflicts_with_all = ["source", "symmetry"])]
    texture: Option<TextureName>,
    /// Make the soup densest where this PNG, JPEG, GIF or BMP picture is darkest
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires = "soup", conflicts_with_all = ["source", "symmetry", "texture"])]
    picture: Option<PathBuf>,
    #[command(flatten)]
    pub reading: ReadArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum TextureName {
    /// From nothing on the left to the full density on the right
    Gradient,
    /// Continents, islands and lakes of every size
    Noise,
}

#[derive(Args)]
pub struct ReadArguments {
    /// Replace the source's rule, as in B36/S23, HighLife or B3/S23:T640,480. With no suffix the grid stays
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    pub rules: RuleFolders,
    /// Which pattern of a zip archive to read
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
}

#[derive(Args)]
pub struct RuleFolders {
    /// Another place to look for rule files; may be repeated
    #[arg(long = "rules", value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,
}

impl RuleFolders {
    pub fn finder(&self) -> Finder {
        Finder { folders: self.folders.clone(), ..Finder::default() }
    }

    /// Reads a rule, which runs on the unbounded plane unless the text names a grid.
    pub fn parse(&self, text: &str) -> Result<Rule, RuleError> {
        Rule::parse_on(text, Topology::UNBOUNDED, &self.finder())
    }
}

impl SourceArguments {
    pub fn required() -> clap::ArgGroup {
        clap::ArgGroup::new("start").args(["source", "soup", "catagolue_seed"]).required(true)
    }

    pub fn is_given(&self) -> bool {
        self.source.is_some() || self.soup.is_some() || self.catagolue_seed.is_some()
    }

    /// The source, if it is a file or a folder that is there.
    pub fn existing_path(&self) -> Option<&Path> {
        self.source.as_deref().filter(|path| *path != Path::new("-") && path.exists())
    }

    /// Reads the source and prints its warnings. A plain soup is only described, since the engine makes its cells.
    pub fn start(&self) -> Outcome<Start> {
        let start = self.start_for_tour()?;
        if let Start::Pattern(pattern) = &start {
            Script::of(&pattern.about, pattern.rule.topology())
                .warning_if_unplayed()
                .into_iter()
                .for_each(console::warn);
        }
        Ok(start)
    }

    /// The same, for a caller that sees to the source's LifeViewer script itself.
    pub fn start_for_tour(&self) -> Outcome<Start> {
        match (&self.source, self.soup) {
            (Some(source), _) => Ok(Start::Pattern(self.reading.load(source)?.pattern)),
            (None, Some(size)) => self.soup(size),
            (None, None) if let Some(seed) = &self.catagolue_seed => self.catagolue_soup(seed),
            (None, None) => Err("name a pattern, or a soup with --soup".into()),
        }
    }

    pub fn soup(&self, [width, height]: [u32; 2]) -> Outcome<Start> {
        let soup = Soup::new(width, height, self.density.unwrap_or(0.5), self.seed.unwrap_or(0));
        let rule = Rule::parse_on(
            self.reading.rule.as_deref().unwrap_or("B3/S23"),
            Topology::torus(width, height),
            &self.reading.rules.finder(),
        )?;
        if soup.area.intersection(&rule.topology().area()) != Some(soup.area) {
            console::warn(format!("the soup is larger than the grid of {rule}, so cells outside it are dropped"));
        }
        self.symmetry.and_then(|symmetry| symmetry.warning(&rule)).into_iter().for_each(console::warn);
        let chosen = self.reading.rule.as_deref();
        chosen
            .and_then(|text| rule.passed_over(text, &self.reading.rules.finder()))
            .into_iter()
            .for_each(console::warn);
        if let Some(texture) = self.texture()? {
            return Ok(Start::Pattern(texture.pattern(&soup, rule)?));
        }
        Ok(match self.symmetry.filter(|&symmetry| symmetry != SoupSymmetry::default()) {
            Some(symmetry) => Start::Pattern(symmetry.pattern(&soup, rule)?),
            None => Start::Soup { soup, rule },
        })
    }

    fn catagolue_soup(&self, seed: &str) -> Outcome<Start> {
        let rule = self.reading.rules.parse(self.reading.rule.as_deref().unwrap_or("B3/S23"))?;
        let symmetry = self.symmetry.unwrap_or_default();
        symmetry.warning(&rule).into_iter().for_each(console::warn);
        Ok(Start::Pattern(CatagolueSymmetry::of(symmetry)?.pattern(seed, rule)))
    }

    fn texture(&self) -> Outcome<Option<SoupTexture>> {
        if let Some(path) = &self.picture {
            let map = console::with_progress("Reading", |progress| formats::read_density_map(path, progress))?;
            return Ok(Some(SoupTexture::Picture(file_name(path), map.into())));
        }
        Ok(self.texture.map(|name| match name {
            TextureName::Gradient => SoupTexture::Gradient,
            TextureName::Noise => SoupTexture::Noise,
        }))
    }
}

impl ReadArguments {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { rule: self.rule.clone(), entry: self.entry.clone(), finder: self.rules.finder() }
    }

    /// The arguments for a second pattern, to which only the rule folders apply.
    pub fn for_another(&self) -> Self {
        Self { rule: None, rules: RuleFolders { folders: self.rules.folders.clone() }, entry: None }
    }

    /// Reads anything but a soup, and prints its warnings. A file outranks a built-in pattern of the same name.
    pub fn load(&self, source: &Path) -> Outcome<Loaded> {
        let (options, name) = (self.options(), source.to_string_lossy());
        let label = if name == "-" { "standard input" } else { &name };
        let may_be_a_name = !name.starts_with(['.', '/']) && source.metadata().ok().is_none_or(|found| found.is_dir());
        let built_in = library::find(&name).filter(|_| may_be_a_name);
        let built_in = built_in.map(|entry| formats::to_rle(&entry.pattern())).transpose()?;
        let is_built_in = built_in.is_some();
        let loaded = console::with_progress("Reading", |progress| match built_in {
            _ if name == "-" => formats::read_stream(io::stdin(), label, &options, progress),
            Some(rle) => formats::read_bytes(rle.as_bytes(), label, &options, progress)
                .map(|loaded| Loaded { format: "built-in", ..loaded }),
            None if may_be_a_name && apgcode::is_code(&name) => {
                formats::read_bytes(name.as_bytes(), label, &options, progress)
            }
            None => formats::read_file(source, &options, progress),
        });
        let loaded =
            loaded.map_err(|error| if is_built_in { error.to_string() } else { with_advice(&error, source) })?;
        loaded.warnings.iter().for_each(|warning| console::warn(format!("{label}: {warning}")));
        Ok(loaded)
    }
}

fn with_advice(error: &ReadError, source: &Path) -> String {
    if let Some(entries) = error.choices() {
        let listed: String = entries.iter().map(|entry| format!("\n  {}", printable(entry))).collect();
        return format!("{error}; choose one with --entry:{listed}");
    }
    if let Some(rule) = error.rule() {
        return format!("{error}; to run a pattern or a soup under it, use --rule {rule}, and --rules for its folder");
    }
    let name = source.to_string_lossy().to_lowercase();
    if source.exists() || name == "-" || name.contains(['.', '/', '\\']) || apgcode::is_code(&name) {
        return error.to_string();
    }
    let likeness = |entry: &&library::Entry| strsim::jaro_winkler(&entry.name.to_lowercase(), &name);
    let nearest = library::entries().iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|entry| likeness(entry) > 0.85) {
        Some(entry) => format!("{error}; did you mean the built-in pattern \"{}\"?", entry.name),
        None => format!("{error}; `lifescope list patterns` shows the built-in names"),
    }
}

/// The name, author and comments to save with what `start` becomes.
pub fn about(start: &Start) -> About {
    match start {
        Start::Pattern(pattern) => pattern.about.clone(),
        Start::Soup { soup, .. } => About { comments: vec![soup.command_line()], ..About::default() },
    }
}

/// The cells of `start`, made without an engine.
pub fn pattern(start: &Start) -> Result<Pattern, EngineError> {
    match start {
        Start::Pattern(pattern) => Ok(pattern.clone()),
        Start::Soup { rule, .. } => {
            Ok(Pattern { cells: start.cells()?, rule: rule.clone(), generation: 0, about: about(start) })
        }
    }
}
