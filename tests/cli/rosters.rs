//! Rosters from spreadsheets, as people really save them.

use encoding_rs::{WINDOWS_1251, WINDOWS_1252};
use serde_json::Value;

use crate::support::{Desk, assert_says};

const SCENARIO: &str = "rules = 'dma'\nroster = 'units.csv'\nfield = { width = 5, length = 5 }";
const CLEAN: &str = "name,attack,defence,speed,cost\nрыцарь,8,10,1,2.125\nLégère,4,2,2,0.3\n";

fn desk_with(roster: impl AsRef<[u8]>, names: [&str; 2]) -> Desk {
    let desk = Desk::new();
    let sides = format!(
        "sides.red.groups.a = {{ unit = '{}', budget = 5 }}\nsides.blue.groups.a = {{ unit = '{}', budget = 1 }}",
        names[0], names[1]
    );
    desk.write("s.toml", format!("{SCENARIO}\n{sides}"));
    desk.write("units.csv", roster);
    desk
}

/// The resolved unit types, and the battles.
fn reading(desk: &Desk, flags: &str) -> (Value, String) {
    (
        desk.json(&format!("show s.toml {flags}"))["units"].clone(),
        desk.ok(&format!("run s.toml {flags} --runs 20 --out -")),
    )
}

const NAMES: [&str; 2] = ["рыцарь", "Légère"];
/// The second name, with each accent as a character of its own.
const DECOMPOSED: &str = "Le\u{301}ge\u{300}re";

#[test]
fn every_way_of_saving_gives_the_battles_of_the_clean_file() {
    let expected = reading(&desk_with(CLEAN, NAMES), "");
    assert_eq!(expected.0["рыцарь"]["cost"], 2.125);
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t").replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        format!("sep=;\n{european}"),
        format!("Army list, third draft;;;;\n;;;;\n{}\n\n;;;;\n", european.replace("\nL", "\n\n;;;;\nL")),
        european.replace(';', "\t"),
        CLEAN.replace("2.125", "\"2,125\"").replace("0.3", "\"0,3\""),
        CLEAN
            .replace("name,attack,defence,speed,cost", " Unit , ATTACK,Defense ,\u{a0}Speed,Cost (gold)")
            .replace(",8,", ", 8 ,"),
        CLEAN.replace("cost\n", "cost,Notes\n").replace("125\n", "125,\"heavy; slow,\n1,5 times\"\n"),
        CLEAN.lines().map(|line| format!(",{line},\n")).collect(),
        CLEAN.replace("Légère", DECOMPOSED),
        european,
    ];
    for saved in texts.into_iter().map(String::into_bytes).chain([utf16]) {
        assert_eq!(reading(&desk_with(&saved, NAMES), ""), expected, "{}", String::from_utf8_lossy(&saved));
    }
    let desk = desk_with(CLEAN, NAMES);
    desk.write("units.xlsx", include_bytes!("../cases/roster.xlsx"));
    assert_eq!(reading(&desk, "--set roster=units.xlsx"), expected);
}

#[test]
fn a_name_is_the_same_however_its_accents_are_composed() {
    let scenario = |name: &str| {
        format!(
            "rules = 'dma'\nfield = {{ width = 5, length = 9 }}\nunits.'{name}' = {{ attack = 4, defence = 2, speed = 1 }}\n\
             sides.'Légère'.groups.'{name}' = {{ unit = 'Légère', count = 3 }}\n\
             sides.blue.groups.b = {{ unit = '{name}', count = 3, plan = [{{ when = '{name}.Légère is engaged', do = 'hold' }}] }}"
        )
    };
    let commands = [
        "run s.toml --runs 9 --set sides.NAME.groups.NAME.count=4 --set sides.blue.groups.b.unit=NAME --out -",
        "odds s.toml NAME NAME",
        "solve s.toml --for sides.blue.groups.b.count=1..5 --side NAME --runs 9",
        "sweep s.toml --design design.csv --runs 9 --out -",
    ];
    let answers = |name: &str| {
        let desk = Desk::new();
        desk.write("s.toml", scenario(name));
        desk.write("design.csv", format!("units.{name}.attack\n5\n"));
        commands.map(|command| desk.ok(&command.replace("NAME", name)))
    };
    assert_eq!(answers(DECOMPOSED), answers("Légère"));
}

#[test]
fn a_roster_is_found_under_the_name_that_the_disk_has() {
    let desk = desk_with(CLEAN, NAMES);
    desk.write(&format!("{DECOMPOSED}.csv"), CLEAN);
    assert_eq!(reading(&desk, &format!("--set roster={DECOMPOSED}.csv")), reading(&desk, ""));
}

#[test]
fn a_cost_that_is_missing_beside_others_is_not_shown_as_one() {
    let desk = desk_with(format!("{CLEAN}cart,1,1,1,\n"), NAMES);
    assert_eq!(desk.json("show s.toml")["units"]["cart"]["cost"], Value::Null);
}

#[test]
fn windows_code_pages_are_told_apart() {
    for (names, encoding) in [(["рыцарь", "лучник"], WINDOWS_1251), (["Écuyer", "Légère"], WINDOWS_1252)]
    {
        let text = CLEAN.replace(NAMES[0], names[0]).replace(NAMES[1], names[1]);
        assert_eq!(reading(&desk_with(encoding.encode(&text).0, names), ""), reading(&desk_with(&text, names), ""));
    }
}

#[test]
fn what_is_wrong_or_truly_ambiguous_is_refused_by_its_cell() {
    for (roster, phrases) in [
        (CLEAN.replace("defence", "defnce"), &["units.csv:1, cell C1", "did you mean `defence`?"][..]),
        (CLEAN.replace("cost", "HP"), &["cell E1", "did you mean `hits`?"]),
        (CLEAN.replace("cost", "Speed"), &["cell E1", "two columns"]),
        (CLEAN.replace("2.125", "\"2,125\"").replace("0.3", "3"), &["cell E2", "could be 2125 or 2.125"]),
        (CLEAN.replace("0.3", "0,3"), &["cell F3", "needs quotes"]),
        (CLEAN.replace("\nLégère,4", "\r\n\r\nLégère,four"), &["units.csv:4, cell B4", "give a number"]),
        (CLEAN.replace("Légère", "рыцарь"), &["cell A3", "listed twice"]),
        (CLEAN.replace("Légère", ""), &["cell A3", "no name"]),
        ("1,2,3".to_owned(), &["units.csv", "no header"]),
    ] {
        desk_with(roster, NAMES).refuses("run s.toml", phrases);
    }
    let desk = desk_with(CLEAN, NAMES);
    desk.write("units.xlsx", CLEAN);
    desk.refuses("run s.toml --set roster=units.xlsx", &["units.xlsx", "not a workbook"]);
}

#[test]
fn a_column_that_is_no_stat_earns_a_warning() {
    let roster = CLEAN.replace("cost\n", "cost,nation\n").replace("0.3", "0.3,French");
    assert_says(&desk_with(roster, NAMES).run("show s.toml").err, &["cell F1", "`nation` is no stat"]);
}

#[test]
fn a_skirmish_roster_lists_gear_in_one_cell() {
    let desk = Desk::new();
    desk.write("units.csv", "Name;Gear;Stripes;Knight;Mount\nbaron;Lance, sword, closed helmet, Knight Armor;5;yes;horse\nman;spear shield;;;\n");
    desk.write("s.toml", "rules = 'skirmish'\nroster = 'units.csv'\nsides.a.groups.g = { unit = 'baron', count = 1 }\nsides.b.groups.g = { unit = 'man', count = 1 }");
    let units = &desk.json("show s.toml")["units"];
    assert_eq!([&units["baron"]["weight_kg"], &units["man"]["weight_kg"]], [3 + 2 + 3 + 12, 2 + 6]);
}

#[test]
fn a_sheet_is_read_by_the_rule_set_that_is_set() {
    let desk = Desk::new();
    desk.write("units.csv", "name,arm,figures\nline,infantry,12\n");
    let sides = "sides.a.groups.g = { unit = 'line', count = 1 }\nsides.b.groups.g = { unit = 'line', count = 1 }";
    desk.write("s.toml", format!("rules = 'dma'\nroster = 'units.csv'\n{sides}"));
    assert_eq!(desk.json("show s.toml --set rules=napoleonic")["units"]["line"]["figures"], 12);
}
