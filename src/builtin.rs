//! The files of `scenarios/`, built into the binary.

macro_rules! files {
    ($suffix:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../scenarios/", $name, $suffix)))),*]
    };
}

/// Names and texts.
pub const SCENARIOS: &[(&str, &str)] = files! { ".toml":
    "agincourt", "assault", "column-line", "desert", "ditch", "division", "knights", "maida", "mirror-dma",
    "mirror-napoleonic", "mirror-skirmish", "pass", "raid", "rearguard", "siege", "square", "swamp", "thirty",
};

const ROSTERS: &[(&str, &str)] = files! { "": "rosters/medieval.toml", "rosters/napoleonic.toml" };

pub fn scenario(name: &str) -> Option<&'static str> {
    find(SCENARIOS, name)
}

pub fn roster(file: &str) -> Option<&'static str> {
    find(ROSTERS, file)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    SCENARIOS.iter().map(|scenario| scenario.0)
}

fn find(files: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    files.iter().find(|file| file.0.eq_ignore_ascii_case(name)).map(|file| file.1)
}
