//! What a sheet shows is what is read, in rosters and designs alike.

use std::fs;

use crate::support::{Desk, assert_says, parse_csv, project_file};
use crate::workbook::{sheet, workbook};

const HEADER: &str = "name,attack,defence,speed,cost";
const SWEEP: &str = "sweep ditch.toml --runs 2 --out -";

fn desk() -> Desk {
    let desk = Desk::new();
    for file in fs::read_dir(project_file("tests/cases/sheets")).unwrap().map(Result::unwrap) {
        desk.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    desk
}

fn write_sheet(desk: &Desk, rows: &str, before: &str, after: &str) {
    desk.write("w.xlsx", workbook(&[("Units", "visible", sheet(rows, before, after))]));
}

fn show(roster: &str) -> String {
    format!("show arena.toml --set roster={roster}")
}

/// The roster must give its units these values of `key`, with a warning for each of `warnings` and no other.
#[track_caller]
fn reads(desk: &Desk, roster: &str, key: &str, expected: &str, warnings: &[&str]) {
    let shown = desk.json(&show(roster));
    let units = shown["units"].as_object().unwrap().iter().filter(|(name, _)| *name != "zz");
    let values: Vec<_> = units.map(|(name, unit)| format!("{name} {}", unit[key])).collect();
    assert_eq!(values.join(", "), expected);
    let given = shown["warnings"].as_array().unwrap();
    assert_eq!(given.len(), warnings.len(), "{given:?}");
    for (given, phrase) in given.iter().zip(warnings) {
        assert_says(given.as_str().unwrap(), &[phrase]);
    }
}

#[test]
fn a_formula_is_read_only_by_a_real_result() {
    let desk = desk();
    for file in ["formula-unsaved.xlsx", "formula-placeholder.xlsx"] {
        desk.refuses(&show(file), &["(sheet ", "cell G2", "cell G4", "recalculate it and save it"]);
    }
    desk.refuses(&format!("{SWEEP} --design design-formula.xlsx"), &["(sheet Units)", "cell A3", "recalculate"]);
    write_sheet(&desk, &format!("{HEADER},notes\npike,5,5,B2-5=0,B2+C2=10,B2="), "", "");
    reads(&desk, "w.xlsx", "cost", "pike 10", &[]);
    write_sheet(&desk, &format!("{HEADER}\npike,5,5,1,B2+C2=0"), "", "");
    desk.refuses(&show("w.xlsx"), &["cell E2", "may not have been calculated"]);
}

#[test]
fn sheets_are_chosen_and_none_vanishes_in_silence() {
    let desk = desk();
    reads(&desk, "hidden-sheet.xlsx", "cost", "knight 30, archer 8, spearman 10", &[]);
    reads(&desk, "hidden-sheet.xlsx --set roster_sheet=old", "cost", "knight 99, archer 99, spearman 99", &[]);
    desk.refuses(&show("two-sheets.xlsx"), &["`French`, `English`", "roster_sheet"]);
    reads(&desk, "two-sheets.xlsx --set roster_sheet=English", "cost", "spearman 10", &[]);
    reads(&desk, "two-sheets.xlsx --set roster_sheet=*", "cost", "knight 30, archer 8, spearman 10", &[]);
    desk.refuses(&show("two-sheets.xlsx --set roster_sheet=Englsh"), &["did you mean `English`?"]);

    let design = |value| sheet(&format!("units.knight.defence\n{value}"), "", "");
    let sheets = [("Old", "veryHidden", design(1)), ("A", "visible", design(2)), ("B", "visible", design(3))];
    desk.write("d.xlsx", workbook(&sheets));
    desk.refuses(&format!("{SWEEP} --design d.xlsx"), &["`A`, `B`", "--sheet"]);
    assert_eq!(parse_csv(&desk.ok(&format!("{SWEEP} --design d.xlsx --sheet B")))[0]["units.knight.defence"], "3");
}

#[test]
fn merged_cells_hold_their_value_throughout() {
    let desk = desk();
    reads(&desk, "merged.xlsx", "hits", "knight 3, archer 3, spearman 3", &[]);
    let ranges = ["A1:A2", "B1:D1", "E1:F2", "A3:F3", "B4:C4", "E4:F4"].map(|at| format!("<mergeCell ref='{at}'/>"));
    let rows = "name,Combat,,,cost\n,attack,defence,speed\nFoot\npike,5,,1,7,";
    write_sheet(&desk, rows, "", &format!("<mergeCells>{}</mergeCells>", ranges.concat()));
    reads(&desk, "w.xlsx", "defence", "pike 5", &["`Foot` is not read"]);
    reads(&desk, "w.xlsx", "cost", "pike 7", &["`Foot` is not read"]);
}

#[test]
fn hidden_rows_and_columns_earn_warnings_and_give_way_to_visible_ones() {
    let desk = desk();
    let rows = format!("{HEADER},cost\n~pike,1,1,1,99,99\npike,5,5,1,99,7\n~bow,1,1,1,99,3");
    write_sheet(&desk, &rows, "<cols><col min='4' max='5' hidden='1'/></cols>", "");
    let warnings = ["`speed` is hidden", "cell E1", "hidden row is ignored", "cell A4"];
    reads(&desk, "w.xlsx", "cost", "pike 7, bow 3", &warnings);
}

#[test]
fn scratch_work_and_summaries_are_skipped_and_a_table_may_be_transposed() {
    let desk = desk();
    reads(&desk, "scratch.xlsx", "cost", "knight 30, archer 8, spearman 10", &["cell J2"]);
    reads(&desk, "transposed.xlsx", "cost", "knight 30, archer 8, spearman 10", &[]);
    desk.write("r.csv", format!("{HEADER}\npike,5,5,1,7\nMax,1,1,1,50%\nMean,3,3,1,4\nMin,1,1,1,1\n\nrate,1.5\n"));
    reads(&desk, "r.csv", "cost", "pike 7, Max 0.5", &["`Mean`", "`Min`", "`rate`"]);
}

#[test]
fn errors_and_dates_are_no_values() {
    let desk = desk();
    let rows = format!("{HEADER}\n#REF!,5,5,1,7\npike,5,5,1,#DIV/0!\nbow,1,1,1,@45000");
    write_sheet(&desk, &rows, "", "");
    let phrases =
        ["A2: this cell shows the error #REF!", "E3: this cell shows the error", "E4: this cell holds a date"];
    desk.refuses(&show("w.xlsx"), &phrases);
    desk.write("r.csv", rows);
    desk.refuses(&show("r.csv"), &phrases[..2]);
}

#[test]
fn an_open_quote_loses_no_row() {
    let desk = desk();
    desk.refuses(&show("open-quote.csv"), &["open-quote.csv:3:", "not closed"]);
    desk.write("r.csv", desk.read("open-quote.csv").replace("sling,1,1,1,", "sling,1,1,1,\"light\""));
    desk.refuses(&show("r.csv"), &["r.csv:3:", "not closed"]);
    desk.write("r.csv", desk.read("open-quote.csv").replace("sling,1,1,1,", "sling,1,1,1,6\""));
    desk.refuses(&show("r.csv"), &["cell E3", "look like rows"]);
}

#[test]
fn a_central_european_code_page_is_recognised() {
    reads(&desk(), "polish.csv", "attack", "Łucznik 1, Żołnierz zaciężny 5, Chorąży 6", &["windows-1250"]);
}

#[test]
fn other_columns_are_warnings_and_a_missing_one_is_one_error() {
    let desk = desk();
    reads(&desk, "columns.csv", "attack", "pike 5, bow 3", &["`height`", "`weight`", "`sight`", "`count`"]);
    let said = desk.run(&show("row-order.csv")).err;
    assert_says(&said, &["there is no `speed` column"]);
    assert_eq!(said.matches("error:").count(), 1, "{said}");

    let rows: String = (2..=12).map(|row| format!("u{row},x,1,1,1\n")).collect();
    desk.write("r.csv", format!("{HEADER}\n{rows}"));
    let said = desk.run(&show("r.csv")).err;
    assert!((2..=12).map(|row| said.find(&format!("cell B{row}:")).unwrap()).is_sorted(), "{said}");
}

#[test]
fn a_scenario_says_what_headings_mean_and_a_priced_roster_keeps_them() {
    let desk = desk();
    let map = "roster_headings = { Atk = 'attack', Def = 'defence', Move = 'speed', HP = 'hits', Pts = 'cost' }";
    desk.write("arena.toml", format!("{map}\n{}", desk.read("arena.toml")));
    desk.write("r.csv", "Code;Pts;Unit;Atk;Notes;Def;Move;HP\n007;10;pike;5;long, slow;5;1;2\n008;20;twin;5;;5;1;2\n");
    reads(&desk, "r.csv", "hits", "pike 2, twin 2", &["`Code`"]);
    desk.refuses(&show("r.csv --set roster_headings.Atk=atack"), &["did you mean `attack`?"]);
    desk.ok("price arena.toml --set roster=r.csv --units pike,twin --budget 100 --runs 200 --write-roster fair.csv");
    let written = desk.read("fair.csv");
    let start = "Code,Pts,Unit,Atk,Notes,Def,Move,HP\n007,10,pike,5,\"long, slow\",5,1,2\n008,";
    assert!(written.starts_with(start), "{written}");
    reads(&desk, "fair.csv", "hits", "pike 2, twin 2", &["`Code`"]);
}

#[test]
fn a_design_is_read_as_a_roster_is() {
    let desk = desk();
    let header = "units.knight.defence,constants.unsupplied_death";
    desk.write("d.csv", format!("{header}\n8,0.05\n10,0.1\n"));
    let expected = desk.ok(&format!("{SWEEP} --design d.csv"));
    for file in ["design-index.csv", "design-percent.csv"] {
        assert_eq!(desk.ok(&format!("{SWEEP} --design {file}")), expected, "{file}");
    }
    for design in [
        format!("{header},Remarks,Owner\n8,0.05,low,me\n10,0.1,,\n"),
        "Units.Knight.Defence,constants.unsupplied_death\n8,0.05\n10,0.1\n".to_owned(),
        "units.knight.defence,8,10\nconstants.unsupplied_death,0.05,0.1\n".to_owned(),
        format!("Point,{header}\n1,8,0.05\n2,10,0.1\nMean,9,0.075\n\nask,about this\n"),
    ] {
        desk.write("d.csv", &design);
        assert_eq!(desk.ok(&format!("{SWEEP} --design d.csv")), expected, "{design}");
    }
    desk.write("d.csv", format!("{header}\n8,#N/A\n#REF!,0.1\n"));
    desk.refuses(&format!("{SWEEP} --design d.csv"), &["cell B2", "#N/A"]);
}

#[test]
fn a_backslash_in_a_path_is_explained() {
    let desk = desk();
    desk.refuses("show backslash.toml", &["backslash.toml:2:", "`/`", "single quotes"]);
    desk.write("tab.toml", desk.read("backslash.toml").replace("units", "table"));
    desk.refuses("show tab.toml", &["tab.toml:2:", "single quotes"]);
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let desk = desk();
    write_sheet(&desk, HEADER, "", &" ".repeat(100 << 20));
    desk.refuses(&show("w.xlsx"), &["unpacks to more than the limit of 100 MiB"]);
}

#[test]
fn a_part_that_was_saved_again_is_merged() {
    let desk = Desk::new();
    for part in 1..=2 {
        desk.ok(&format!("run duel.toml --runs 10 --shard {part}/2 --out {part}.csv"));
    }
    desk.write("1.csv", desk.read("1.csv").replace('\n', "\r\n"));
    desk.write("2.csv", format!("\u{feff}{}", desk.read("2.csv")));
    assert_eq!(desk.ok("merge 1.csv 2.csv --out -"), desk.ok("run duel.toml --runs 10 --out -"));
}
