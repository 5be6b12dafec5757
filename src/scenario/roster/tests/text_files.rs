use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{HERO, assert_refused, assert_same, assert_says, at, load, monsters};

const RAT: &str = "monsters.rat = { health = 1250, power = 30, spell_share = 0.25 }";

#[test]
fn the_samples_give_the_clean_result_or_name_their_fault() {
    let sample = |name: &str| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rosters").join(name);
        monsters("", fs::read(path).unwrap())
    };
    let tables = "[monsters]
        'Bog Rat' = { health = 600, speed = 600, power = 300, dex = 80, ac = 19, wc = 21 }
        'Fée du marais' = { health = 1250, speed = 2000, power = 380, dex = 100, ac = 20, wc = 22, spell_share = 0.25 }
        'Ogre, Elder' = { health = 2400, speed = 3200, power = 420, dex = 100, ac = 20, wc = 22, spell_share = 0.5 }";
    for name in ["clean", "engine-export", "formatted-numbers", "german-excel", "sheet-export"] {
        assert_same(sample(&format!("{name}.csv")), tables);
    }
    assert_same(sample("unicode-text.tsv"), tables);
    assert_refused(
        sample("bad-date-in-number.csv"),
        &["row 2, column H (`spell_share`)\n", "date"],
    );
    assert_refused(sample("bad-note-in-number.csv"), &["row 3, column B (`health`)", "note"]);
    assert_refused(
        sample("bad-same-name.csv"),
        &["row 5, column A", "row 2, column A", "two rows"],
    );
}

#[test]
fn any_way_to_save_a_roster_reads_alike_and_in_silence() {
    for roster in [
        "name,health,power,spell_share\nrat,1250.000,30.000,0.250",
        "name,health,power,spell_share\rrat,1250,30,0.25",
        "name,health,power,spell_share\r\r\nrat,1250,30,.25\r\r\n\x1a",
        "sep=;\nname;health;power;spell_share\nrat;1.250;30;0,25\n",
        "name;health;power;spell_share\nrat;1.250;30;25 %\n",
        "name\thealth\tpower\tspell_share\nrat\t1\u{202f}250\t30,0\t2,5E-01\n",
        "NAME , \"Health\" , Power, SpellShare\n rat , \"1,250\", ３０, 25%\n",
        "name,health,power,Spell share (%)\nrat,1'250,+30,25\n",
        "| name | health | power | spell-share |\n|---|---|---|---|\n| rat | 1_250 | 3e1 | 0.25 |\n",
        "```csv\nname,health,power,spell_share\nrat,1250,30,0.25\n```\n",
        "Name,Bestiary; v2\n\nDetails,Values\nname,health,power,spell_share\n,hp,-,0-1\n   \nrat,1250,30,0.25\n,,,\n",
        "# name,health,power,spell_share\n# bat,1,1,1\n// elk,1,1,1\nrat,1250,30,0.25,\n#notes\n",
        "spell_share,power,,health,name\n0.25,30,,1250,rat\nspell_share,power,,health,name\n",
    ] {
        assert_eq!(assert_same(monsters("", roster), RAT).reading_warnings(), [""; 0], "{roster}");
    }
}

#[test]
fn what_could_be_misread_is_refused_at_its_cell() {
    let header = "name,health,power,spell_share\n";
    for (row, phrases) in [
        ("rat,2.000,30,", &["row 2, column B", "could be 2 or 2000", "decimal = \",\""][..]),
        ("rat,2.000,30,0.5", &["row 2, column B", "could be 2 or 2000"]),
        ("rat,1,250,1,", &["row 2, column D", "5 cells"]),
        ("rat,10,30,25", &["row 2, column D", "\"25%\""]),
        ("rat,50%,30,", &["row 2, column B", "not a percentage"]),
        ("\n\nrat,0,30,", &["row 4, column B (`health`)", "from 1 to"]),
        ("rat,10.5,30,", &["row 2, column B", "whole number"]),
        ("rat,10²,30,", &["row 2, column B", "not a number"]),
        ("rat,10,30,NaN", &["row 2, column D", "leave the cell empty"]),
        ("rat,1e999,30,", &["row 2, column B", "not a number"]),
        ("rat,12 34,30,", &["row 2, column B", "not a number"]),
        ("rat,TBD,TBD,TBD", &["row 2, column B", "not a number"]),
        ("#REF!,10,30,", &["row 2, column A", "formula failed"]),
        ("#rat,10,30,", &["row 2, column A", "a name or a comment"]),
        ("rat,10,,", &["row 2, column C (`power`) is empty"]),
        (",10,30,", &["row 2, column A (`name`) is empty"]),
        ("\"rat,10,30,\nbat,10,30,", &["row 2, column A", "never closed"]),
        ("\"rat,10,30,\n\"bat\",10,30,", &["row 2, column A", "never closed"]),
        ("rat,10,30,\nname,power,health,", &["row 3, column B", "second table"]),
        ("knight,10,30,", &["row 2, column A", "names two fighters"]),
        ("", &["row 1", "no fighters"]),
    ] {
        // A row that is sound shows how many cells a row has.
        let sound = if row.is_empty() { "" } else { "\nelk,1,1," };
        assert_refused(monsters("", format!("{header}{row}{sound}")), phrases);
    }
    for (roster, phrases) in [
        ("name\thealth\tpower\nrat\t1,250\t3", &["could be 1250 or 1.25"][..]),
        ("name;health;power;xp;gold\nrat;1.250;3;0.5;0,5", &["column B", "could be"]),
        ("name,health,power,spell share %\nrat,1,1,0.5", &["column D", "0.5% or 50%"]),
        ("name,health,power,Health\nrat,1,1,2", &["column D", "column B", "two columns"]),
        (
            "name,health,power,Sped\nrat,1,1,2",
            &["row 1, column D", "columns = { speed = \"Sped\" }"],
        ),
        ("name,health,power,Dexterity\nrat,1,1,2", &["looks like `dex`"]),
        ("name,health,power,Speed %\nrat,1,1,2", &["looks like `speed`"]),
        ("name,health,power,tag.tier\nrat,1,1,2", &["looks like `tags`"]),
        ("name,Icon,HP,power\nrat,x,1,1", &["no column for `health`", "{ health = \"HP\" }"]),
        ("Enemy,health,power\nrat,1,1", &["name = \"Enemy\""]),
        ("name,health,power,extends\nrat,1,1,bat", &["row 2, column D", "no `bat`"]),
        ("", &["is empty"]),
    ] {
        assert_refused(monsters("", roster), phrases);
    }
}

#[test]
fn the_decimal_mark_can_be_stated() {
    let roster = "name\thealth\tpower\txp\nrat\t2.000\t1\t1,125";
    assert_same(
        monsters("decimal = ','", roster),
        "monsters.rat = { health = 2000, power = 1, xp = 1.125 }",
    );
    assert_same(
        monsters("decimal = '.'", roster),
        "monsters.rat = { health = 2, power = 1, xp = 1125 }",
    );
    assert_refused(monsters("decimal = ','", "name,health,power\nrat,1.5,1"), &["`decimal` mark"]);
}

#[test]
fn rows_that_are_passed_over_are_named() {
    let roster = "name,health,power,spell_share\nSwamp\nrat,1250,30,0.25\nTotal,1250,30,0.25";
    let scenario = assert_same(monsters("", roster), RAT);
    assert_says(&scenario.warnings().concat(), &["row 2 (`Swamp`), row 4 (`Total`)"]);
    assert_eq!(at(&monsters("[monsters.Total]", roster).unwrap(), "/monsters/Total/power"), 30);
    let short = monsters("", "name,health,power,ac\nrat,1,1").unwrap();
    assert_says(&short.warnings().concat(), &["row 2, column D (`ac`)", "ends before"]);
}

#[test]
fn a_large_roster_keeps_its_order_and_is_refused_at_its_first_fault() {
    let rows: String = (1..=12_000).map(|row| format!("m{row},{row},1\n")).collect();
    let roster = format!("name,health,power\n{rows}");
    let scenario = monsters("", &roster).unwrap();
    let healths = scenario.fighters().iter().skip(1).map(|entry| entry.values.number("health"));
    assert!(healths.eq((1..=12_000).map(f64::from)));
    for fault in ["x", "0"] {
        let faulty = roster.replace("999,1\n", &format!("999,{fault}\n"));
        assert_refused(monsters("", faulty), &["row 1000, column C"]);
    }
}

#[test]
fn names_stay_as_they_were_typed() {
    let roster = "name,health,power\n#1 Fan,1,1\n\"Mad\" Tom,1,1\n\"a \"\"b\"\"\nc\",1,1\n007,1,1\n=1+1,1,1\nFe\u{301}e\u{a0}2,1,1";
    let scenario = monsters("", roster).unwrap();
    let names: Vec<&str> = scenario.fighters().iter().skip(1).map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["#1 Fan", "\"Mad\" Tom", "a \"b\" c", "007", "=1+1", "Fée 2"]);
}

#[test]
fn a_tag_with_a_comma_is_a_number_only_where_the_file_has_decimal_commas() {
    let zones =
        |keys: &str, roster: &str| at(&monsters(keys, roster).unwrap(), "/monsters/a/tags/zones");
    assert_eq!(zones("", "name,health,power,tags.zones\na,1,1,\"3,10\""), "3,10");
    assert_eq!(zones("", "name;health;power;spell_share;tags.zones\na;1;1;0.5;3,10"), "3,10");
    assert_eq!(zones("decimal = '.'", "name;health;power;tags.zones\na;1;1;3,10"), "3,10");
    assert_eq!(zones("", "name;health;power;tags.zones\na;1;1;3,10"), 3.1);
    assert_eq!(zones("", "name,health,power,spell_share,tags.zones\na,1,1,\"0,5\",\"3,10\""), 3.1);
}

#[test]
fn nested_fields_and_lists_have_columns_or_share_a_cell() {
    let heroes = |roster: &str| {
        load(
            &format!("{HERO}monsters.rat = {{ health = 1, power = 1 }}\nrosters.heroes = 'r'"),
            roster,
        )
    };
    let tables = "heroes.mage = { vit = 9, slots = ['spell', { kind = 'heal', class = 3 }], \
                  shields = [30, 15], gems = { jade = 5, lifesteal = 0.05 }, tags.level = 2 }
                  monsters.rat = { health = 1, power = 1 }";
    for roster in [
        "name,vit,slots,shields,gems.jade,Gems Lifesteal,TAGS.LEVEL\nmage,9,\"Spell; { kind = 'heal', class = 3 }\",\"30,15\",5%,5%,2",
        "name|vit|slots|shields|gems|tags\nmage|9|['spell', { kind = 'heal', class = 3 }]|[30, 15]|jade = 5; lifesteal: 5%|level=2",
        "name,vit,slots[0],slots[2],slots[2].class,shields[0],shields[1],shields[2],gems,tags.level\nmage,9,spell,heal,3,30,,15,\"{ jade = 5, lifesteal = 0.05 }\",2",
        ",,,,,Gems\nname,vit,slots[0],slots[1],shields,jade,lifesteal,tags.level\nmage,9,spell,kind=heal;class=3,30;15,5,0.05,2",
    ] {
        assert_same(heroes(roster), tables);
    }
    assert_refused(
        heroes("name;vit;shields\nmage;9;30,100"),
        &["column C", "one number or several"],
    );
    assert_refused(heroes("name,vit,slots\nmage,9,spell; hael"), &["row 2, column C", "`heal`?"]);
    assert_refused(heroes("name,vit,jade\nmage,9,5"), &["looks like `gems.jade`"]);
    assert_refused(heroes("name,vit,gems,gems.jade\nmage,9,,5"), &["two columns"]);
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_roster_makes_it_panic(
        header in prop::sample::subsequence(vec!["slots", "slots[1]", "slots[0].class", "shields", "gems", "gems.jade", "tags", "tags.é", "extends", ""], 0..4),
        rows in "(a,1,|[,;\n\r\"'{}=#% .é1e-]|\\[|\\]|heal|jade){0,30}",
    ) {
        let roster = format!("name,vit,{}\n{rows}", header.join(","));
        let scenario = format!("{HERO}rosters.heroes = 'r'\n[[matchups]]\nfoe = '*'");
        if let Err(error) = load(&scenario, roster) {
            prop_assert!(error.to_string().contains("row "), "{}", error);
        }
    }
}
