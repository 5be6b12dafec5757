//! `tune --write`. Each value here starts outside its bounds, under a target that always holds, so it
//! must move to the nearer bound and nowhere else.

use std::fs;

use crate::harness::Project;

const HEAD: &str = "rules = 'grinweld'\ntargets = [{ hero_crit_rate = { max = 0.9 } }]\n";
const OGRE: &str = "monsters.ogre = { health = 30, power = 20 }\n";

#[track_caller]
fn assert_rewrites(before: &str, changes: &[&str], after: &str) {
    let project = Project::with(&format!("{HEAD}{before}"));
    project.ok(&format!("tune --write --vary {}", changes.join(" --vary ")));
    assert_eq!(project.read("fightlab.toml"), format!("{HEAD}{after}"));
    assert_eq!(project.names_in(""), ["fightlab.toml"]);
}

#[test]
fn a_value_changes_in_place_and_in_its_own_style() {
    let text = |vit, mastery, jade, shield| {
        format!(
            "{OGRE}\n# 1_200\n[heroes.'Sir Kay']  # note\n  vit   =   {vit} # 1_200\nweapon_mastery={mastery}\ngems = {{jade='{jade}%'}}\nshields = [\n  5, # left\n  {shield},\n]"
        )
    };
    let changes = [
        "heroes.*.vit=2050:3000",
        "heroes.*.weapon_mastery=45:50",
        "heroes.*.gems.jade=7.5:9",
        "heroes.*.shields[1]=10:12",
    ];
    assert_rewrites(
        &text("1_200", "40.0", "5", "6"),
        &changes,
        &text("2_050", "45.0", "7.5", "10"),
    );
}

#[test]
fn a_number_of_fights_for_the_command_leaves_an_entrys_own_alone() {
    let text = |vit| format!("{OGRE}heroes.kay.vit = {vit}\nmatchups = [{{ fights = 300 }}]\n");
    assert_rewrites(&text(90), &["heroes.kay.vit=100:200 --fights 2000"], &text(100));
}

#[test]
fn a_default_is_written_beside_its_siblings_in_any_layout() {
    for (before, after) in [
        (
            "[heroes.kay]\n  vit = 90 # hp\n\n# end\n",
            "[heroes.kay]\n  vit = 90 # hp\n  wc = 3\n  gems.jade = 2\n\n# end\n",
        ),
        ("heroes.kay = { vit = 90 }", "heroes.kay = { vit = 90, wc = 3, gems.jade = 2 }"),
        ("heroes.kay.vit = 90", "heroes.kay.vit = 90\nheroes.kay.wc = 3\nheroes.kay.gems.jade = 2"),
        (
            "[heroes]\nkay.vit = 90\nkay.gems = {}\n",
            "[heroes]\nkay.vit = 90\nkay.gems = { jade = 2 }\nkay.wc = 3\n",
        ),
        (
            "[heroes.kay]\r\nvit = 90\r\n[heroes.kay.gems] # none\r\n",
            "[heroes.kay]\r\nvit = 90\r\nwc = 3\r\n[heroes.kay.gems] # none\r\njade = 2\r\n",
        ),
    ] {
        let changes = ["heroes.kay.wc=3:5", "heroes.kay.gems.jade=2:4"];
        assert_rewrites(&format!("{OGRE}{before}"), &changes, &format!("{OGRE}{after}"));
    }
    let fighters = format!("{OGRE}heroes.kay.vit = 90\n");
    for (before, after) in [
        ("", "\n[constants.hit]\nmelee_base = 60\n"),
        ("[constants]\ncrit.sides = 21\n", "[constants]\ncrit.sides = 21\nhit.melee_base = 60\n"),
        (
            "[constants.crit]\nsides = 21",
            "[constants.crit]\nsides = 21\n\n[constants.hit]\nmelee_base = 60\n",
        ),
    ] {
        assert_rewrites(
            &format!("{fighters}{before}"),
            &["constants.hit.melee_base=60:70"],
            &format!("{fighters}{after}"),
        );
    }
}

#[test]
fn heirs_get_a_value_of_their_own_only_when_they_need_one() {
    let family = |kay: &str, heir: &str| {
        format!(
            "{OGRE}[heroes.kay]\nvit = {kay}\nshields = [5, 6]\n[heroes.heir]\nextends = 'kay'\n{heir}"
        )
    };
    let before = family("90", "");
    assert_rewrites(&before, &["heroes.*.vit=100:200"], &family("100", ""));
    assert_rewrites(&before, &["heroes.heir.vit=100:200"], &family("90", "vit = 100\n"));
    assert_rewrites(
        &before,
        &["heroes.kay.vit=100:200", "heroes.heir.vit=50:200"],
        &family("100", "vit = 90\n"),
    );
    assert_rewrites(&before, &["heroes.heir.shields[1]=8:9"], &family("90", "shields = [5, 8]\n"));
}

#[test]
fn an_inherited_list_ends_up_as_it_was_tuned() {
    let family = |kay: &str, heir: &str| {
        format!(
            "{OGRE}[heroes.kay]\nvit = 90\nshields = {kay}\n[heroes.heir]\nextends = 'kay'\n{heir}"
        )
    };
    let (before, all) = (family("[5, 6]", ""), "heroes.*.shields[*]=8:9");
    assert_rewrites(&before, &[all], &family("[8, 8]", ""));
    let but_one = [all, "heroes.heir.shields[0]=1:7"];
    assert_rewrites(&before, &but_one, &family("[8, 8]", "shields = [5, 8]\n"));
}

#[test]
fn an_heir_does_not_lose_its_default_unasked() {
    let family = format!(
        "{HEAD}{OGRE}heroes.kay.vit = 90\n[monsters.giant]\nextends = 'ogre'\nhealth = 60\n"
    );
    let project = Project::with(&family);
    project.refuses("tune --vary monsters.ogre.speed=20:40", "write `speed` for `giant`");
    project.ok("tune --write --vary monsters.*.speed=20:70");
    assert_eq!(project.read("fightlab.toml"), family);
}

#[test]
fn a_value_that_stays_is_written_only_if_it_would_follow_another() {
    let text = |might: u32, more: &str| {
        format!(
            "rules = {{ file = 'a.rules', text = '''const round_seconds = 1\nstat might = 1\n\
             stat attack = might / 2\nturn {{ hit(self.might + self.attack) }}''' }}
             targets = [{{ hero_crit_rate.max = 0.9 }}]
             heroes = {{ a = {{ health = 40, might = {might}{more} }}, b.health = 9, c.health = 9 }}
             monsters = {{ rat.health = 10, bat.health = 10 }}
             parties.duo.members = [\n'a', # the tank\n'b']
             parties.pair.members = {{ b = 2 }}
             gauntlets.cave.stages = [{{ one_of = ['rat'] }}, 'rat']
             matchups = [{{ hero = 'parties.*', foe = 'cave' }}]"
        )
    };
    let project = Project::with(&text(4, ""));
    let tune = "tune --write --vary parties.*.members.c=0:2 --vary parties.duo.members.a=1:2 \
        --vary gauntlets.cave.stages[0].one_of.bat=0:3 --vary matchups[0].between.heal=0:0.5 \
        --vary heroes.a.attack=0:9";
    assert!(!project.ok(tune).stderr.contains("Wrote"));
    assert_eq!(project.read("fightlab.toml"), text(4, ""));
    project.ok(&format!("{tune} --vary heroes.a.might=6:9"));
    assert_eq!(project.read("fightlab.toml"), text(6, ", attack = 2"));
}

#[test]
fn a_sweep_is_no_hindrance() {
    let text =
        |vit| format!("{OGRE}heroes.kay.vit = {vit}\n[sweep]\n'monsters.ogre.health' = [20, 40]\n");
    assert_rewrites(&text(90), &["heroes.kay.vit=100:200"], &text(100));
}

#[test]
fn many_fighters_get_their_new_keys_at_once() {
    let text = |more: &str| {
        format!("{OGRE}heroes = {{ a = {{ vit = 90{more} }}, b = {{ vit = 80{more} }} }}\n")
    };
    let changes = ["heroes.*.wc=3:5", "heroes.*.gems.jade=2:4"];
    assert_rewrites(&text(""), &changes, &text(", wc = 3, gems.jade = 2"));
}

#[test]
fn a_file_keeps_its_encoding() {
    let utf16 = |vit: &str| -> Vec<u8> {
        let text = format!("\u{feff}{HEAD}{OGRE}heroes.'Fée'.vit = {vit}\n").replace('\n', "\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::empty();
    fs::write(project.path("fightlab.toml"), utf16("90")).unwrap();
    project.ok("tune --write --vary heroes.*.vit=100:200");
    assert_eq!(fs::read(project.path("fightlab.toml")).unwrap(), utf16("100"));
}

#[test]
fn values_from_another_file_go_to_tuned_csv() {
    let (base, own) = (format!("{HEAD}{OGRE}"), "extends = 'base.toml'\nheroes.kay.vit = 90\n");
    let project = Project::with(own);
    project.write("base.toml", &base);
    let tune = "tune --write --vary heroes.kay.vit=100:200 --vary monsters.ogre.power=25:30 --vary monsters.ogre.ac=1:2";

    project.write("results/fightlab/tuned.csv", "mine");
    project.refuses(tune, "not a file that fightlab wrote");
    project.refuses(&format!("{tune} --out base.toml/below"), "cannot write to");
    assert_eq!(project.read("fightlab.toml"), own);

    let said = project.ok(&format!("{tune} --out out")).stderr;
    assert!(said.contains("2 values came from base.toml") && said.contains("tuned.csv"), "{said}");
    assert_eq!(
        (project.read("base.toml"), project.read("fightlab.toml")),
        (base, own.replace("90", "100"))
    );
    assert_eq!(
        project.read("out/tuned.csv"),
        "path,name,field,before,after,file,line\nmonsters.ogre.power,ogre,power,20,25,base.toml,3\nmonsters.ogre.ac,ogre,ac,0,1,base.toml,3\n"
    );
    project.ok(&format!("{tune} --out out --csv-dialect excel-eu"));
    assert!(project.read("out/tuned.csv").starts_with("\u{feff}path;name;"));
}

#[test]
fn a_roster_is_left_alone() {
    let roster = "name,health,power\nrat,5,2\nogre,30,20\n";
    let own = format!("{HEAD}heroes.kay.vit = 90\nrosters.monsters = 'beasts.csv'\n");
    let project = Project::with(&own);
    project.write("beasts.csv", roster);
    project.ok("tune --write --vary monsters.ogre.power=25:30 --vary monsters.rat.ac=1:2");
    assert_eq!((project.read("beasts.csv"), project.read("fightlab.toml")), (roster.into(), own));
    let pasted = project.read("results/fightlab/tuned.csv");
    assert!(
        pasted.ends_with("power,20,25,beasts.csv,3\nmonsters.rat.ac,rat,ac,0,1,beasts.csv,2\n"),
        "{pasted}"
    );
}

#[test]
fn an_inherited_value_goes_to_the_heir_and_not_to_its_parents_row() {
    let own = format!(
        "{HEAD}heroes.kay.vit = 90\nrosters.monsters = 'beasts.csv'\n[monsters.chief]\nextends = 'rat'\n"
    );
    let project = Project::with(&own);
    project.write("beasts.csv", "name,health,power,extends\nrat,5,2,\nking,,,rat\n");
    project.ok("tune --write --vary monsters.chief.power=7:9 --vary monsters.king.power=8:9");
    assert_eq!(project.read("fightlab.toml"), own + "power = 7\n");
    let pasted = project.read("results/fightlab/tuned.csv");
    assert!(
        pasted.ends_with("line\nmonsters.king.power,king,power,2,8,beasts.csv,3\n"),
        "{pasted}"
    );
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::empty();
    project.write("real.toml", &format!("{HEAD}{OGRE}heroes.kay.vit = 90"));
    fs::set_permissions(project.path("real.toml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.toml", project.path("fightlab.toml")).unwrap();
    project.ok("tune --write --vary heroes.kay.vit=100:200");
    assert!(
        project.path("fightlab.toml").is_symlink() && project.read("real.toml").ends_with("100")
    );
    assert_eq!(project.path("real.toml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
