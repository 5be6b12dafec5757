use crate::harness::*;

const AWKWARD: &str = r#"
rules = "grinweld"
fights = 100
heroes."=1+1" = { vit = 90, str = 40, tags = { "a,b" = "@home", level = -3 } }
heroes."+1 Sword" = { vit = 90, str = 40, tags = { "a,b" = "-3\u001b[2J\r" } }
heroes."伝説の勇者アレクサンドロス三世・竜を屠りし者・北の王国の守護者" = { vit = 90, str = 40 }
monsters."<b>Fée</b> | \"the *Unseelie*\", Queen of the Court of Winter and Warden of the Northern Marches" = { health = 50, power = 30, dex = 10 }
"#;

#[test]
fn names_stay_text_in_every_csv() {
    let project = Project::with(AWKWARD);
    project.ok("run --label=-1+2 --out out");
    let files = ["summary", "ttk", "damage_per_hit", "damage_per_fight", "health_left"];
    let mut tables: Vec<_> = files.map(|file| project.rows(&format!("out/{file}.csv"))).into();
    assert!(tables.iter().flatten().all(|row| row["run"] == "'-1+2"));
    tables.push(project.table("explain"));
    tables.push(project.table("replay --hero =1+1"));
    for table in &tables {
        assert_eq!(
            ["hero", "hero.a,b", "hero.level"].map(|column| &table[0][column]),
            ["'=1+1", "'@home", "-3"]
        );
        assert!(table[0]["foe"].starts_with("<b>Fée</b> | \"the *Unseelie*\", Queen"));
        for cell in table.iter().flat_map(Row::values) {
            assert!(
                !cell.starts_with(['=', '+', '-', '@']) || cell.parse::<f64>().is_ok(),
                "{cell}"
            );
            assert!(!cell.contains(char::is_control), "{cell:?}");
        }
    }
}

#[test]
fn names_stay_text_in_markdown_and_whole_in_json() {
    let project = Project::with(AWKWARD);
    let markdown = project.ok("run --format markdown").stdout;
    assert!(
        markdown.contains(r#"| =1+1 | &lt;b&gt;Fée&lt;/b&gt; \| "the \*Unseelie\*", Queen"#),
        "{markdown}"
    );
    let json: serde_json::Value =
        serde_json::from_str(&project.ok("run --format json").stdout).unwrap();
    assert_eq!([&json[1]["hero"], &json[1]["hero.a,b"]], ["+1 Sword", "-3\u{1b}[2J\r"]);
}

#[test]
fn long_wide_and_unprintable_names_fit_the_terminal() {
    let project = Project::with(&format!("{AWKWARD}heroes.\"a\\u202eb\" = {{ vit = 9 }}"));
    for command in ["run", "run --set max_rounds=3 --precision 0.1", "explain", "replay --hero 伝*"]
    {
        let stdout = project.ok(command).stdout;
        assert_fits_the_terminal(&stdout);
        assert!(stdout.contains("Marches") && !stdout.contains('\u{202e}'), "{stdout}");
    }
}
