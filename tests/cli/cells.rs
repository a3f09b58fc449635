//! A cell or a heading either takes effect as it reads, or is refused.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::support::{Desk, Said, assert_says, parse_csv, project_file};
use crate::workbook::{sheet, workbook};

const HEADER: &str = "Name,Cost,Attack,Defence,Speed";
const SHOW: &str = "show game.toml --set roster=r.csv";
const SWEEP: &str = "sweep duel.toml --runs 1 --design d.csv";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("game.toml", "rules = 'dma'\nfield = { width = 20, length = 16 }\n");
    for file in fs::read_dir(project_file("tests/cases/cells")).unwrap().map(Result::unwrap) {
        desk.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    desk
}

fn with(file: &str, text: &str) -> Desk {
    let desk = desk();
    desk.write(file, text);
    desk
}

/// A roster of `HEADER` and then `rest`.
fn roster(rest: &str) -> Desk {
    with("r.csv", &format!("{HEADER}{rest}"))
}

fn column(shown: &Value, key: &str) -> Value {
    shown["units"].as_object().unwrap().values().map(|unit| unit[key].clone()).collect()
}

fn fixtures(start: &str) -> Vec<String> {
    let names = fs::read_dir(project_file("tests/cases/cells")).unwrap().map(|file| file.unwrap().file_name());
    let names: Vec<_> = names.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with(start)).collect();
    assert!(names.len() > 2);
    names
}

#[test]
fn a_roster_reads_alike_however_it_was_saved() {
    let desk = desk();
    for file in fixtures("roster") {
        let shown = desk.json(&format!("show game.toml --set roster={file}"));
        assert_eq!(column(&shown, "cost"), json!([30.5, 1250, 8]), "{file}");
        assert_eq!(column(&shown, "tags"), json!([["foot", "pike"], ["mounted"], ["foot"]]), "{file}");
        assert_eq!(shown["units"]["pike"]["attack_vs"], json!(["mounted ×1.5"]), "{file}");
        let factions = json!({ "Empire": { "pike": "2..6", "Légère": "0..1" }, "Horde": { "orc": "..50%" } });
        assert_eq!(shown["factions"], factions, "{file}");
    }
}

#[test]
fn a_design_reads_alike_however_it_was_saved() {
    let desk = desk();
    let header = "# units.knight.defence,constants.unsupplied_death,field.terrain";
    let numpy =
        format!("{header}\n8.0e+00,5.000000000000000278e-02,steppe\n1.2e+03,1.25e-01,swamp\n9.5e+00,1e-01,steppe\n");
    desk.write("numpy.csv", &numpy);
    desk.write("numpy.txt", numpy.replace(',', " "));
    let sweep = "sweep duel.toml --runs 1 --out - --design";
    let mut piped = desk.command(&format!("{sweep} -"));
    piped.stdin(File::open(desk.path("numpy.csv")).unwrap());
    let files = fixtures("design").into_iter().chain(["numpy.csv".into(), "numpy.txt".into()]);
    for said in files.map(|file| desk.run(&format!("{sweep} {file}"))).chain([Said::by(piped)]) {
        let rows = parse_csv(&said.out);
        let points = rows.iter().map(|row| [&row["units.knight.defence"], &row["constants.unsupplied_death"]]);
        assert_eq!(points.collect::<Vec<_>>(), [["8", "0.05"], ["1200", "0.125"], ["9.5", "0.1"]], "{}", said.err);
        assert!(!said.err.contains("decimal places"), "{}", said.err);
    }
}

#[test]
fn words_are_what_a_workbook_shows_and_numbers_are_read_in_full() {
    let desk = desk();
    let shown = desk.json("show game.toml --set roster=formats.xlsx");
    let factions = json!({ "1066": { "007": "..100%", "7.62": "1..2", "b": "1..50" }, "1.5": { "TRUE": "..25%" } });
    assert_eq!(shown["factions"], factions);
    assert_eq!(column(&shown, "cost"), json!([1250, 0, 30.5, 2.5]));
    assert_eq!([&shown["units"]["007"]["tags"], &shown["units"]["007"]["braces"]], [&json!(["1.10"]), &json!([])]);
    assert_eq!(desk.json("show game.toml --set roster=numeric-name.xlsx")["units"]["7.62"]["cost"], 10);
    desk.refuses("show game.toml --set roster=exponent.xlsx", &["cell D2", "cannot be 1.5\n"]);
}

#[test]
fn a_designs_words_stay_as_they_were_typed() {
    let desk = roster("\n007,1,1,1,1\n1.10,1,1,1,1\n");
    desk.write("d.csv", "sides.red.groups.g.unit\n007\n1.10\n");
    let sides = "sides.red.groups.g = { unit = '007', count = 1 }\nsides.blue.groups.g = { unit = '007', count = 1 }";
    desk.write("duel.toml", format!("roster = 'r.csv'\n{}{sides}", desk.read("game.toml")));
    let rows = desk.rows(SWEEP);
    assert_eq!([0, 1].map(|point| &rows[point]["sides.red.groups.g.unit"]), ["007", "1.10"]);
}

#[test]
fn only_numbers_settle_the_decimal_mark() {
    let shown = roster("\npike,30.5,5.5,7,1\ngun,\"1,250\",3,4,1\n").json(SHOW);
    assert_eq!(column(&shown, "cost"), json!([30.5, 1250]));
    roster("\n7.62,\"1,250\",3,4,1\n").refuses(SHOW, &["cell B2", "could be 1250 or 1.250"]);
}

#[test]
fn a_limit_is_read_as_people_write_it() {
    for (written, meant) in [
        ("0-1", "0..1"),
        ("0–1", "0..1"),
        ("0 - 1", "0..1"),
        ("0 to 1", "0..1"),
        ("1+", "1.."),
        ("10-25%", "10%..25%"),
        ("2-Jan", "1..2"),
        ("01. Feb", "1..2"),
    ] {
        let shown = roster(&format!(",Faction,Limit\nhero,50,9,12,1,a,{written}\n")).json(SHOW);
        assert_eq!(shown["factions"]["a"]["hero"], meant, "{written}");
    }
    roster(",Limit\nhero,50,9,12,1,-1\n").refuses(SHOW, &["cell F2", "is not a limit"]);
}

#[test]
fn another_word_for_a_stat_is_refused_only_while_the_stat_is_missing() {
    let phrases = ["`Wounds`", "did you mean `hits`?", "`Courage`", "did you mean `morale`?", "only a note"];
    roster(",Wounds,Courage\nogre,40,9,8,1,6,4\n").refuses(SHOW, &phrases);
    let shown = roster(",Hits,Wounds,Armour,Move,Weapon\nogre,40,9,8,1,6,4,3,2,club\n").json(SHOW);
    assert_eq!(column(&shown, "hits"), json!([6]));
    for (rules, text, key) in [
        ("skirmish", "Name,Stripes,Weapons\nman,1,sword\n", "`gear`?"),
        ("napoleonic", "Name,Arm,Quality\nline,infantry,A\n", "`status`?"),
    ] {
        with("r.csv", text).refuses(&format!("{SHOW} --set rules={rules}"), &["cell C1", key]);
    }
    with("r.csv", "name,movement,ws,t,w\nguard,6,4,3,1\n")
        .refuses(SHOW, &["no column for `attack`, `defence`, `speed`"]);
}

#[test]
fn a_charge_of_zero_is_none() {
    let desk = roster(",Charge\nzero,10,6,6,1,0\nblank,10,6,6,1,\nlance,10,6,6,1,2\n");
    assert_eq!(column(&desk.json(SHOW), "charge"), json!([null, null, 2]));
    let battles = |red: &str| {
        let sides =
            format!("sides.a.groups.g = {{ count = 5, {red} }}\nsides.b.groups.g = {{ count = 5, unit = 'blank' }}");
        desk.write("s.toml", format!("roster = 'r.csv'\n{}{sides}", desk.read("game.toml")));
        desk.ok("run s.toml --runs 20 --out -").split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!(battles("unit = 'zero'"), battles("unit = 'blank'"));
    assert_eq!(battles("unit = 'lance', charge = 0"), battles("unit = 'blank'"));
}

#[test]
fn zeros_for_no_effect_and_a_yes_for_tags_are_refused() {
    let against = |cells: [&str; 2]| roster(&format!(",Attack vs b\na,1,1,1,1,{}\nb,1,1,1,1,{}\n", cells[0], cells[1]));
    against(["1.5", "0"]).refuses(SHOW, &["cell F3", "0 would mean no attack at all against `b`", "only a note"]);
    for cells in [["0", ""], ["0", "1"]] {
        assert_eq!(against(cells).json(SHOW)["units"]["a"]["attack_vs"], json!(["b ×0"]));
    }
    roster(",Braces\npike,1,1,1,1,yes\n").refuses(SHOW, &["cell F2", "against whom", "only a note"]);
}

#[test]
fn no_unit_and_no_column_is_lost_as_scratch_work() {
    for (rest, phrases) in [
        ("\npike,1,1,1,1\n\nbow,2,2,2,\n", ["cell A4", "speed"]),
        ("\npike,1,1,1,1\n\n,2,2,2,2\nbow,1,1,1,1\n", ["cell A4", "no name"]),
        ("\nPoor,1,1,1,1\nAverage,2,2,2,1\nElite,3,3,3,1\n", ["cell A3", "named like a summary"]),
        (",,Cost\npike,1,1,1,1,,7\n", ["cell G1", "two columns"]),
    ] {
        roster(rest).refuses(SHOW, &phrases);
    }
    let desk = desk();
    let tables = [format!("{HEADER}\npike,7,1,1,1"), "Name,Range,Damage\nbow,5,1".to_owned()];
    desk.write(
        "w.xlsx",
        workbook(&[("Units", "visible", sheet(&tables[0], "", "")), ("Arms", "visible", sheet(&tables[1], "", ""))]),
    );
    assert_eq!(column(&desk.json("show game.toml --set roster=w.xlsx"), "cost"), json!([7]));
}

#[test]
fn no_factor_no_point_and_no_set_is_dropped_from_a_sweep() {
    for heading in ["*units.knight.attack", "units/knight/attack", "Knight attack", "terrain", "unsupplied_death"] {
        with("d.csv", &format!("max_steps,{heading}\n1,2\n")).refuses(SWEEP, &["cell B1", "is not a path"]);
    }
    assert_eq!(with("d.csv", "max_steps,Owner,Total cost\n1,me,2\n").rows(SWEEP).len(), 1);
    let desk = with("d.csv", "max_steps,units.knight.hits\n1,2\n\n3,\n");
    desk.refuses(SWEEP, &["cell B4", "no value"]);
    desk.refuses("sweep duel.toml --set max_steps=3 --vary max_steps=1,2", &["--set max_steps", "would replace"]);
    let relief = "--set 'field.relief=[{x=[0,0],y=[0,0],height=1}]' --vary field.relief[0].height=1,2";
    assert_eq!(desk.rows(&format!("sweep duel.toml --runs 1 {relief}")).len(), 2);
}

#[test]
fn a_formula_names_the_spreadsheets_row_and_takes_a_charge_of_zero_for_none() {
    // The costs are 2 × attack^0.5 × charge.
    let mut rest = ",Charge,\"Notes\n(not read)\"\n".to_owned();
    for (index, (root, charge)) in
        [(1, 0), (2, 2), (3, 0), (4, 3), (2, 4), (3, 2), (1, 3), (4, 0)].into_iter().enumerate()
    {
        rest += &format!("u{index},{},{},5,1,{charge},\n", 2 * root * charge.max(1), root * root);
    }
    let desk = roster(&(rest + "cart,1,0,1,0,,\n"));
    let said = desk.ok("price game.toml --set roster=r.csv --budget 100 --runs 30 --only cart --formula");
    assert_says(&said, &["paste into row 2 ", "N(C2)^0.5", "IF(N(F2)>0,F2,1)^1"]);
}
