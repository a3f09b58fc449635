//! `campaign`, as a command. Its rules are tested in `sim-core`.

use sim_core::RULE_SETS;

use crate::support::{Desk, assert_says, number, parse_csv};

#[test]
fn each_rule_set_has_a_campaign_whose_bytes_are_the_same_at_any_thread_count() {
    let desk = Desk::new();
    let campaigns = desk.json("list")["campaigns"].as_object().unwrap().clone();
    assert!(RULE_SETS.iter().all(|rules| campaigns.values().any(|campaign| campaign["rules"] == rules.name)));
    for name in campaigns.keys() {
        let [one, seven] = [1, 7].map(|threads| {
            let json = desk.ok(&format!("campaign {name} --runs 30 --seed 3 --threads {threads} --out r.csv --summary s.csv --html p.html --json"));
            [json, desk.read("r.csv"), desk.read("s.csv"), desk.read("p.html")]
        });
        assert!(one == seven && one[0].contains("\"warnings\": []"), "{name}");
        desk.ok(&format!("new {name}"));
        let (all, fewer) = (parse_csv(&one[1]), desk.rows(&format!("campaign {name}.toml --runs 2 --seed 3")));
        assert_eq!(fewer, all[..all.len() / 15], "{name}");
        desk.refuses(&format!("run {name}"), &["this is a campaign"]);
    }
    desk.refuses("campaign duel.toml", &["needs its battles"]);
}

#[test]
fn the_summary_counts_the_rows() {
    let desk = Desk::new();
    let job = "campaign spring-campaign --runs 300";
    let (found, rows) = (desk.json(job), desk.rows(job));
    let runs: Vec<_> = rows.chunks(4).collect();
    assert!(runs.iter().zip(0..).all(|(run, index)| run.iter().zip(1..).all(|(row, battle)| [
        number(row, "run"),
        number(row, "battle")
    ]
        == [index, battle].map(f64::from))));
    let count = |is_so: &dyn Fn(&[crate::support::Row]) -> bool| runs.iter().filter(|run| is_so(run)).count();
    assert_eq!(found["ahead"]["red"]["count"], count(&|run| number(&run[3], "red_won") > number(&run[3], "blue_won")));
    assert_eq!(found["battles"][2]["wins"]["blue"]["count"], count(&|run| run[2]["winner"] == "blue"));
    let last_after = |first: &str| {
        count(&|run| run[0]["winner"] == first && run[3]["winner"] == "red") as f64
            / count(&|run| run[0]["winner"] == first) as f64
    };
    assert!((found["snowball"]["estimate"].as_f64().unwrap() - (last_after("red") - last_after("blue"))).abs() < 1e-12);
    assert_says(&desk.ok(job), &["The first victory snowballs"]);
}

#[test]
fn battles_that_carry_nothing_over_do_not_snowball() {
    let desk = Desk::new();
    // A deadly march between two duels leaves nothing of the first.
    let battle = |name| {
        format!(
            "[[battles]]\nsides.red.groups.{name} = {{ unit = 'man', count = 1 }}\nsides.blue.groups.{name} = {{ unit = 'man', count = 1 }}\n"
        )
    };
    let march =
        "sides.red.march = [{ terrain = 'pass', days = 1 }]\nsides.blue.march = [{ terrain = 'pass', days = 1 }]\n";
    let start = "rules = 'dma'\nconstants.unsupplied_death = 1\nfield = { width = 3, length = 6 }\nunits.man = { attack = 5, defence = 5, speed = 1 }\n";
    desk.write("c.toml", format!("{start}{}[[battles]]\n{march}{}", battle("a"), battle("b")));
    let snowball = &desk.json("campaign c.toml --runs 4000")["snowball"];
    assert!(snowball["estimate"].as_f64().unwrap().abs() < 4.0 * (0.5_f64 / 2000.0).sqrt(), "{snowball}");
}

#[test]
fn it_takes_overrides_and_varies_them() {
    let desk = Desk::new();
    let swept = desk.rows("campaign crusade --runs 5 --vary sides.crusaders.supply=20,500");
    let alone = desk.rows("campaign crusade --runs 5 --set sides.crusaders.supply=500");
    assert!(
        alone.iter().zip(&swept[15..]).all(|(alone, swept)| alone.iter().all(|(column, cell)| swept[column] == *cell))
    );
    assert!(number(&swept[1], "crusaders_march_lost") > 0.0 && number(&alone[1], "crusaders_march_lost") == 0.0);
    let found = desk.json("campaign crusade --runs 5 --vary battles[2].name=a,b");
    assert_says(&found["warnings"].to_string(), &["changed no battle"]);
    assert_eq!(found["points"][1]["battles"][2]["name"], "b");
    desk.refuses("campaign crusade --vary field.width=24,0", &["point 1"]);
}

#[test]
fn show_checks_a_campaign_and_draws_each_battle() {
    let desk = Desk::new();
    assert_says(&desk.ok("show crusade"), &["battles[0]: ", "battles[2]: "]);
    let shown = desk.json("show crusade --set battles[1].field.width=77");
    assert_eq!(shown["battles"][1]["field"]["width"], 77);
    let said = desk.run("show border-war --set battles[0].prize=nowhere");
    assert_eq!((said.code, said.err.matches("error:").count()), (Some(2), 1), "{}", said.err);
}

#[test]
fn a_state_of_more_than_fifteen_warriors_sends_fifteen_on_a_raid() {
    let (desk, job) = (Desk::new(), "campaign border-war --runs 1");
    let starts = |flags| number(&desk.rows(&format!("{job} {flags}"))[0], "red_start");
    assert!(starts("") > 15.0 && starts("--set battles[0].engagement=raid") == 15.0);
}

#[test]
fn any_battle_of_a_campaign_is_replayed_as_its_row_gives_it() {
    let desk = Desk::new();
    for name in ["crusade", "border-war", "spring-campaign"] {
        let campaign = format!("{name} --seed 3 --set uncertain.sides.SIDE.break_at=[0.2,0.5]");
        let shown = desk.json(&format!("show {name}"));
        let sides: Vec<_> = shown["battles"][0]["sides"].as_object().unwrap().keys().collect();
        let campaign = campaign.replace("SIDE", sides[0]);
        let rows = desk.rows(&format!("campaign {campaign} --runs 2"));
        let row = rows.iter().find(|row| row["run"] == "1" && row["battle"] == "3").unwrap();

        let events = desk.ok(&format!("replay {campaign} --run 1 --battle 3 --save b.replay --html b.html --json"));
        let lines: Vec<serde_json::Value> = events.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let last = &lines[lines.len() - 1];
        assert!(lines[0]["battle"] == 3 && last["winner"] == row["winner"] && last["end"] == row["end"], "{name}");
        assert_eq!(last["steps"].as_f64(), Some(number(row, "steps")));
        let enrolled = lines.iter().filter(|line| line["event"] == "enrolled");
        let strength: f64 = enrolled.map(|line| line["strength"].as_f64().unwrap()).sum();
        assert_eq!(strength, sides.iter().map(|side| number(row, &format!("{side}_start"))).sum::<f64>(), "{name}");
        assert_eq!(desk.ok("replay b.replay --json"), events);
        desk.ok("replay b.replay --verify");
    }
    desk.refuses("replay crusade", &["this is a campaign", "--battle"]);
    desk.refuses("replay crusade --battle 0", &["--battle 0", "from 1 to"]);
    desk.refuses("replay duel.toml --battle 1", &["not a campaign"]);
}

#[test]
fn a_battle_may_override_a_groups_stats_for_itself_alone() {
    let desk = Desk::new();
    let campaign = "rules = 'dma'
        field = { width = 5, length = 5 }
        units.man = { attack = 5, defence = 5, speed = 1 }
        sides.red.groups.host = { unit = 'man', count = 3 }
        sides.blue.groups.host = { unit = 'man', count = 3 }
        [[battles]]
        [[battles]]
        sides.red.groups.host = { attack = 0, morale = 2 }
        [[battles]]";
    desk.write("war.toml", campaign);
    let shown = desk.json("show war.toml");
    let morale = [0, 1, 2].map(|battle| shown["battles"][battle]["sides"]["red"]["groups"]["host"]["morale"].as_f64());
    assert_eq!(morale, [None, Some(2.0), None]);
    let rows = desk.rows("campaign war.toml --runs 10");
    assert!(rows.iter().filter(|row| row["battle"] == "2").all(|row| number(row, "red_kills_man") == 0.0));
}
