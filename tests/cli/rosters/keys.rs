//! The keys of an entry that pick rows, columns and cells, and the message that proposes them.

use super::{OGRE, RAT, assert_has, project};

#[test]
fn only_its_exact_name_hides_a_fields_own_column() {
    let roster = "name,health,attack,attack_sound,tags.a\nOgre,40,12,thud,x";
    let everything = project("m.csv", roster, "ignore = '*'");
    everything.loads_in_silence(&[OGRE]);
    assert!(everything.monsters().0["Ogre"]["tags"].is_null());
    for keys in ["ignore = ['Attack', 'attack_*']", "ignore = ['C', 'D']"] {
        project("m.csv", roster, keys).loads_in_silence(&[("Ogre", 40.0, 1.0)]);
    }
}

#[test]
fn a_mark_in_another_column_is_a_comment_but_is_named() {
    let roster = "icon,name,health,attack\n//cdn/ogre.png,Ogre,40,12\nrat.png,Rat,5,2\n# a note";
    let warning = project("m.csv", roster, "ignore = 'icon'").loads(&[RAT]);
    assert_has(&warning, &["row 2 (`Ogre`)", "comments = false"]);
    project("m.csv", roster, "ignore = 'icon', comments = false").loads_in_silence(&[OGRE, RAT]);
    project("m.csv", roster, "ignore = 'icon', comments = true").loads_in_silence(&[RAT]);
}

#[test]
fn skip_matches_globs_numbers_and_empty_cells() {
    let roster = "name,health,attack,live\nOgre,40,12,y\ntemplate 2,9,9,y\nTrap,0.0,1,y\nWisp,Varies,1,y\n\
                  Boss,???,1,y\nOld,7,7,\nGiant,100,3,y";
    let keys = "skip = { name = ['Template*'], health = [0, 'varies', '???'], live = '' }";
    project("m.csv", roster, keys).loads_in_silence(&[OGRE, ("Giant", 100.0, 3.0)]);
    project("m.csv", roster, "skip.nmae = 'x'").refuses("run", "did you mean `name`");
    project("m.csv", roster, "skip.name = '*'").refuses("run", "`skip` leaves out every row");
}

#[test]
fn the_header_and_the_first_row_can_be_stated() {
    let roster = "name;health\nmain;1\nWho;Life;Hit\nwer;Leben;Hieb\nOgre;40;12\nRat;5;2";
    let keys =
        "header = 3, first_row = 5, name = 'Who', columns = { health = 'Life', attack = 'C' }";
    project("m.csv", roster, keys).loads_in_silence(&[OGRE, RAT]);
    project("m.csv", roster, "header = 3, first_row = 3").refuses("run", "below the header");
    project("m.csv", roster, "header = 9").refuses("run", "row 9 of m.csv is empty");
    project("m.csv", "name,health,attack\nName DE,Leben,Hieb\nOgre,40,12", "")
        .is_mended(&["first_row = 3"], &[OGRE]);
}

#[test]
fn a_heading_comes_before_a_letter() {
    project("m.csv", "name,health,X,C\nOgre,40,7,12", "columns.attack = 'C', ignore = 'X'")
        .loads_in_silence(&[OGRE]);
}

#[test]
fn a_leading_number_is_no_part_of_dice_a_range_or_a_date() {
    let roster = |cell: &str| format!("name,health,attack\nOgre,\"{cell}\",12");
    for (cell, health) in [
        ("1,250 (armour 120)", 1250.0),
        ("40hp", 40.0),
        ("40(2d8)", 40.0),
        ("112.5*", 113.0),
        ("30 ft., fly 60 ft.", 30.0),
        ("40 kg", 40.0),
    ] {
        let keys = "leading_number = true, round = true";
        project("m.csv", roster(cell), keys).loads_in_silence(&[("Ogre", health, 12.0)]);
    }
    let spaced =
        ["2 d6", "10 - 20", "10 to 20", "1 / 2", "12 k", "3 million", "12 34", "30, 40", ",2 x"];
    for cell in ["2d6", "10-20", "1/2", "12k", "01-Mar"].into_iter().chain(spaced) {
        project("m.csv", roster(cell), "leading_number = true").refuses("run", "is not a number");
    }
}

#[test]
fn one_message_fits_a_screen_and_its_entry_mends_every_kind_of_fault() {
    let traps = String::from_iter((0..40).map(|index| format!("{index},Trap {index},a,0,1\n")));
    let roster =
        format!("ID,Monster,Mode,HP,Atk\n77,Ogre,a,40 (4d10),12\n78,Ogre,b,59.5,???\n{traps}");
    let project = project("m.csv", roster, "");
    let message = project.refusal();
    assert!(message.lines().count() <= 25, "{message}");
    project.is_mended(
        &["others", "leaves out 40 rows"],
        &[("Ogre a", 40.0, 12.0), ("Ogre b", 60.0, 1.0)],
    );
}

#[test]
fn no_entry_is_promised_where_none_would_load() {
    let message = project("m.csv", "name,HP\nOgre,40\nOgre,40", "").refusal();
    assert_has(&message, &["names two rows", "the file must change"]);
    assert!(!message.contains("This entry loads"), "{message}");
}

#[test]
fn a_glob_ignores_a_group_of_columns() {
    let roster = ",Easy,,Hard,\nname,health,attack,health,attack\nOgre,9,9,40,12";
    let keys = "columns = { health = 'Hard.health', attack = 'Hard.attack' }, ignore = 'Easy.*'";
    project("m.csv", roster, keys).loads_in_silence(&[OGRE]);
}

#[test]
fn the_extra_cell_of_a_row_that_is_too_wide_is_not_guessed_to_be_a_stat() {
    project("m.csv", "name,体\nOgre,40\nRat,5,2", "")
        .is_mended(&["columns = { health = \"体\" }, skip"], &[("Ogre", 40.0, 1.0)]);
}

#[test]
fn a_column_that_counts_the_rows_is_not_guessed_to_be_a_stat() {
    project("m.csv", "1,Ogre,40,12\n2,Rat,5,2\n3,Bat,6,3", "")
        .is_mended(&["has no header"], &[OGRE, RAT, ("Bat", 6.0, 3.0)]);
}
