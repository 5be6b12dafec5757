use serde_json::json;

use super::Request;
use crate::commands::Overrides;
use crate::commands::fixtures::{context, drill};

#[test]
fn a_move_is_split_into_what_each_change_does_alone_and_their_interplay() {
    let changes = ["heroes.knight.blow=15", "monsters.dummy.health=240"].map(String::from).into();
    let request = Request {
        before: drill(10),
        after: drill(10),
        overrides: Overrides { changes, seed: Some(7), ..Overrides::default() },
        metrics: vec!["rounds_mean".into()],
        by: Vec::new(),
        with_causes: true,
        with_review: false,
    };
    let context = context();
    let outcome = json!(request.prepare(&context).unwrap().execute(&context).unwrap());
    let fights = &outcome["fights"];
    assert_eq!([&outcome["seed"], &fights["start"], &fights["end"]], [7, 1000, 1000]);

    // The fight took 120/10 rounds and takes 240/15. Either change alone makes it 120/15 or 240/10.
    let matchup = &outcome["matchups"][0];
    let (moved, causes) = (&matchup["moves"][0], &matchup["causes"]);
    assert_eq!([&matchup["names"]["title"], &matchup["presence"]], ["knight vs dummy", "both"]);
    assert_eq!(
        [&moved["before"], &moved["after"], &moved["difference"]["value"]],
        [12.0, 16.0, 4.0]
    );
    assert_eq!(causes[0]["change"]["path"], "heroes.knight.blow");
    assert_eq!([0, 1].map(|cause| &causes[cause]["alone"][0]["value"]), [-4.0, 12.0]);
    assert_eq!(matchup["interplay"][0]["value"], -4.0);
    // It played before, after and each change alone.
    assert_eq!((context.progress().done, context.progress().total), (4000, Some(4000)));
}
